import type { AuditRow } from "../../../sandbox/workshop/lesson.js";
import { shortHash } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { Text } from "../parts/text.js";

export function AuditLine({ row: { turnId, outcome, purpose, eventHash } }: { row: AuditRow }) {
  return (
    <span class="audit-line" title={`Audit row ${shortHash(eventHash)}. Declared purpose: ${visible(purpose)}`}>
      log: <Text value={turnId ?? "no turnId"} limit={20} /> {outcome}
    </span>
  );
}
