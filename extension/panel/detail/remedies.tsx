import type { CallRecord } from "../../../sandbox/record/record.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { Block } from "./blocks.js";

/** What only the operator can change, and what the caller is told to do. */
export function Remedies({ record: { remedies = [], steps } }: { record: CallRecord }) {
  const advised = steps.flatMap(({ parts = [] }) => parts).filter(({ advice }) => advice);
  if (remedies.length + advised.length === 0) return null;
  return (
    <Block title="Remedy" value={null}>
      <div class="remedies" data-testid="remedies">
        {advised.length > 0 && (
          <LongList class="remedies" unit="argument" items={advised}>
            {({ name, advice = "" }) => (
              <>
                <strong>
                  For you, about <Text value={name} limit={80} />:
                </strong>{" "}
                <LongText value={advice} />
              </>
            )}
          </LongList>
        )}
        {remedies.length > 0 && (
          <p>
            <strong>For the caller:</strong> <LongText value={remedies.join(" ")} />
          </p>
        )}
      </div>
    </Block>
  );
}
