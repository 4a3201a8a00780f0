import { count, shortHash } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import type { TurnEntry } from "../state/entries.js";

interface TurnLineProps {
  turn: TurnEntry;
  /** Only the cursor's turn is, so that Tab does not walk a long history. */
  tabbable: boolean;
  onFlow: () => void;
}

export function TurnLine({ turn, tabbable, onFlow }: TurnLineProps) {
  const { title, turnId, conversation } = turn;
  return (
    <div class="turn-line" data-testid="turn-header">
      <Icon name={turn.folded ? "chevron-right" : "chevron-down"} />
      <TurnTitle title={title} />
      <span class="turn-count">{turn.folded && count(turn.matching, "call")}</span>
      <button
        type="button"
        class="worded-button"
        title="Show where this turn's values came from (F)"
        aria-keyshortcuts="F"
        tabIndex={tabbable ? 0 : -1}
        onClick={(event) => {
          event.stopPropagation();
          onFlow();
        }}
      >
        <Icon name="type-hierarchy" />
        Flow
      </button>
      <span class="turn-notes">
        <span title={visible(conversation.label)}>
          {leadOf(conversation)}
          <Text value={conversation.label} limit={80} />
        </span>
        {conversation.agent && conversation.kind === "live" ? (
          <span class="turn-id" title="The conversation. Filter by this to see no other.">
            <Text value={shortHash(conversation.id)} />
          </span>
        ) : (
          <span class="turn-id" title={turnId === null ? undefined : visible(turnId)}>
            <Text value={turnId ?? "no turnId"} limit={40} />
          </span>
        )}
      </span>
    </div>
  );
}

function leadOf({ kind, agent, resends }: TurnEntry["conversation"]): string {
  if (agent?.transcript !== undefined) return "Transcript of ";
  if (agent && kind === "live") return "Dispatched by ";
  return `${kind === "replay" ? "Replay" : "Live"}${resends ? ", resent" : ""}: `;
}

export function TurnTitle({ title }: { title: string | null }) {
  return title === null ? (
    <span
      class="turn-title untitled"
      title="Gatehouse was given no message for this turn. Any earlier message in this conversation still counts for origins."
    >
      No new message seen
    </span>
  ) : (
    <span class="turn-title" title={visible(title)}>
      “<Text value={title} />”
    </span>
  );
}
