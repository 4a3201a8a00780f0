import type { CallRecord, Reason } from "../../../sandbox/record/record.js";
import { count } from "../parts/format.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { Code, Fold } from "./blocks.js";

export function DenialSection({ record: { denial, reasons } }: { record: CallRecord }) {
  if (denial) {
    return (
      <Fold title="Denial" note={count(denial.reasons.length, "reason")} value={denial}>
        <Reasons reasons={denial.reasons} />
        <Code value={denial} testId="denial-json" />
      </Fold>
    );
  }
  if (reasons.length === 0) return null;
  return (
    <Fold title="Failed checks" note="no denial was sent" value={reasons}>
      <Reasons reasons={reasons} />
    </Fold>
  );
}

function Reasons({ reasons }: { reasons: Reason[] }) {
  return (
    <LongList class="reasons" unit="reason" items={reasons}>
      {({ code, field, message }) => (
        <>
          <p class="reason-title">
            <strong>
              <Text value={code} />
            </strong>
            {field !== undefined && (
              <span class="muted">
                <Text value={field} />
              </span>
            )}
          </p>
          <p>
            <LongText value={message} />
          </p>
        </>
      )}
    </LongList>
  );
}
