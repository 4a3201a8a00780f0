import type { CallDetail } from "../messages.js";
import { agentTitleOf } from "../parts/agent-looks.js";
import { minutesAndSeconds } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import { useSecondsLeft } from "./use-seconds-left.js";

/** What is left to do once an agent's call is approved, since the gate cannot send it. */
export function RetryCard({ detail }: { detail: CallDetail }) {
  const secondsLeft = useSecondsLeft(detail);
  const agent = <Text value={agentTitleOf(detail.record.conversation)} limit={40} />;
  if (secondsLeft === 0)
    return <p class="muted">The approval has run out unused. If the call comes again, you are asked again.</p>;
  return (
    <section class="card" role="status" data-testid="retry-card" data-tone="good">
      <header class="card-title">
        <Icon name="check" />
        <h2>Approved. Tell {agent} to send it again.</h2>
        {secondsLeft !== null && (
          <span role="timer" aria-live="off">
            {minutesAndSeconds(secondsLeft)} left
          </span>
        )}
      </header>
      <p>Nothing has run yet. Exactly the same call goes through, once.</p>
    </section>
  );
}
