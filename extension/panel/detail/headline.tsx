import type { CallRecord } from "../../../sandbox/record/record.js";
import { agentTitleOf, isReviewed } from "../parts/agent-looks.js";
import { Badge, OutcomeBadge, VerdictBadge } from "../parts/badges.js";
import { VERDICTS, cautionsOf, isUnresolved } from "../parts/call-looks.js";
import { LongText, Text } from "../parts/text.js";

export function Headline({ record }: { record: CallRecord }) {
  return (
    <header
      class="headline"
      data-tone={
        (record.enforced || isReviewed(record)) && !isUnresolved(record) ? VERDICTS[record.verdict].tone : "warn"
      }
    >
      <p class="summary">
        <LongText value={record.summary} />
      </p>
      <div class="headline-call">
        <VerdictBadge call={record} />
        <h2>
          <Text value={record.tool} />
        </h2>
        <OutcomeBadge call={record} />
      </div>
      <Cautions record={record} />
      {record.dispatchedBy && !isReviewed(record) && (
        <p class="headline-note muted" data-testid="dispatched-by">
          The gate only decides: <Text value={agentTitleOf(record.conversation)} limit={40} /> dispatches its own calls,
          and reports what ran.
        </p>
      )}
    </header>
  );
}

export function Cautions({ record }: { record: CallRecord }) {
  return (
    <>
      {cautionsOf(record).map((look) => (
        <p key={look.label} class="headline-note">
          <Badge kind="caution" look={look} /> {look.meaning}
        </p>
      ))}
      {[record.warning, record.auditError].map(
        (note) =>
          note && (
            <p key={note} class="headline-note">
              <LongText value={note} />
            </p>
          ),
      )}
    </>
  );
}
