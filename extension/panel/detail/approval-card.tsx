import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { CallDetail } from "../messages.js";
import { agentTitleOf } from "../parts/agent-looks.js";
import { minutesAndSeconds } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { Icon } from "../parts/icon.js";
import { LongText, Text } from "../parts/text.js";
import { argumentViewsOf } from "./argument-views.js";
import { ArgumentList } from "./arguments.js";
import { Block } from "./blocks.js";
import { CallActions } from "./call-actions.js";
import { Cautions } from "./headline.js";
import { Hashes } from "./intent-section.js";
import { LeakParts } from "./leak-parts.js";
import { useSecondsLeft } from "./use-seconds-left.js";

const EXPIRED = "This request has expired. The call has to be made again.";

interface ApprovalCardProps {
  detail: CallDetail;
  obstacle: string | null;
  /** It stands beside Approve and Reject. */
  children?: ComponentChildren;
}

/** All that a person is asked to say yes to, for a call that waits or whose request is still open. */
export function ApprovalCard({ detail, obstacle, children }: ApprovalCardProps) {
  const { record } = detail;
  const waiting = record.approval?.state === "waiting";
  const secondsLeft = useSecondsLeft(detail);
  // A wait that runs out becomes an open request, which the gate is about to report.
  const expired = !waiting && secondsLeft === 0;
  const [first, others] = useMemo(() => {
    const views = argumentViewsOf(record) ?? [];
    return [true, false].map((wanted) => views.filter(({ name }) => record.consequential.includes(name) === wanted));
  }, [record]);

  return (
    <section class="card" aria-label="Approval" data-testid="approval-card" data-tone="warn">
      <header class="card-title">
        <Icon name="person" />
        <h2>
          Approve <Text value={record.tool} />?
        </h2>
        {secondsLeft !== null && obstacle === null && (
          <span role="timer">{expired ? "expired" : `${minutesAndSeconds(secondsLeft)} left`}</span>
        )}
      </header>
      <p>
        <LongText value={record.summary} />
      </p>
      <Cautions record={record} />
      <LeakParts record={record} leak={detail.leak} />
      {first?.length ? (
        <Block title="Consequential arguments" value={null}>
          <ArgumentList views={first} />
        </Block>
      ) : null}
      {others?.length ? (
        <Block title={first?.length ? "Other arguments" : "Arguments"} value={null}>
          <ArgumentList views={others} />
        </Block>
      ) : null}
      <p class="muted">
        {waiting
          ? "Approving runs this call, once."
          : record.dispatchedBy
            ? `Approving runs nothing now. You then tell ${visible(agentTitleOf(record.conversation), 40)} to send the same call again, and it goes through once.`
            : "Approving runs nothing now. It lets one identical retry through, once."}{" "}
        It covers only this actor, tool, target and arguments digest.
        {!waiting && record.conversation.kind === "replay" && " In a replay, Edit and resend makes that retry."}
      </p>
      <Hashes record={record} />
      <CallActions
        callId={record.id}
        actions={[
          ["approve", "Approve"],
          ["reject", "Reject"],
        ]}
        obstacle={obstacle ?? (expired ? EXPIRED : null)}
      >
        {children}
      </CallActions>
    </section>
  );
}
