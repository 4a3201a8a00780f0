import type { Origin } from "../../../sandbox/origins/origin.js";
import { isReviewed } from "./agent-looks.js";
import { type CallState, VERDICTS, outcomeOf } from "./call-looks.js";
import { Icon } from "./icon.js";
import type { Look } from "./look.js";
import { originLook } from "./origin-looks.js";

export function Badge({ look, kind }: { look: Look; kind: "verdict" | "outcome" | "tag" | "caution" }) {
  return (
    <span class={`badge ${kind}`} data-tone={look.tone} title={look.meaning}>
      <Icon name={look.icon} />
      <span class="badge-label">{look.label}</span>
    </span>
  );
}

export function VerdictBadge({ call }: { call: CallState }) {
  const look = VERDICTS[call.verdict];
  const unenforced: Look = { ...look, tone: "plain", meaning: "This verdict would have applied. Nothing is enforced." };
  return <Badge kind="verdict" look={call.enforced || isReviewed(call) ? look : unenforced} />;
}

export function OutcomeBadge({ call }: { call: CallState }) {
  return <Badge kind="outcome" look={outcomeOf(call)} />;
}

export function OriginBadge({ origin }: { origin: Origin }) {
  return <Badge kind="tag" look={originLook(origin)} />;
}
