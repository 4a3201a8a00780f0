import type { ReviewState } from "../../sandbox/editor/protocol.js";
import { CommandButton } from "./parts/command-button.js";
import { count } from "./parts/format.js";
import { visible } from "./parts/hostile-text.js";
import { Icon } from "./parts/icon.js";
import { LongText, Text } from "./parts/text.js";

const STATES = { running: "So far, ", stopped: "Stopped after ", done: "" };

/** Names the transcript that is shown, sums up its verdicts, and says what could not be read. */
export function ReviewBar({ review, problem }: { review: ReviewState; problem: string | null }) {
  const { transcript, agent, state, allowed, asked, blocked, unknown } = review;
  const notRead = unknown.map(([name, times]) => `${name} (${times})`).join(", ");
  const verdicts = Object.entries({ allowed, "would be asked about": asked, "would be blocked": blocked })
    .flatMap(([words, calls]) => (calls > 0 ? `${calls.toLocaleString("en")} ${words}` : []))
    .join(", ");
  const tone = problem !== null ? "bad" : state === "stopped" ? "warn" : "plain";
  return (
    <section class="banner log-bar" aria-label="Review" data-testid="review-bar" data-tone={tone}>
      <Icon name={{ bad: "error", warn: "warning", plain: "history" }[tone]} />
      <div class="banner-text" aria-live={state === "running" ? "off" : "polite"}>
        <strong title={visible(transcript, 1000)}>
          Review of <Text value={agent} />
          's calls
        </strong>
        <p>
          {STATES[state]}
          {count(allowed + asked + blocked, "call")}
          {verdicts && `: ${verdicts}`}.
        </p>
        {problem !== null && <LongText value={problem} limit={300} />}
        {notRead && <LongText value={`Lines that were not understood, and left out: ${notRead}.`} limit={300} />}
      </div>
      <div class="banner-actions">
        <CommandButton command="closeAuditLog" secondary>
          Back to this workspace
        </CommandButton>
      </div>
    </section>
  );
}
