import type { Verdict } from "../../../sandbox/record/record.js";
import type { CallRow } from "../../../sandbox/record/row.js";
import { Badge, OriginBadge, OutcomeBadge, VerdictBadge } from "../parts/badges.js";
import { UNVERIFIED, cautionsOf, changeLook, endedAsItsVerdictSays, outcomeOf } from "../parts/call-looks.js";
import { shortHash } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { MAY_LEAK } from "../parts/leak-looks.js";
import type { Look } from "../parts/look.js";
import { Text } from "../parts/text.js";

const MOST_ORIGINS = 6;
const NAME_LENGTH = 24;

const COMPARED: Look = {
  label: "compared",
  icon: "diff",
  tone: "plain",
  meaning: "The selected call is compared with this one.",
};

interface CallLineProps {
  row: CallRow;
  /** Its verdict under the configuration now in force, if that differs. */
  wouldBe?: Verdict;
  compared: boolean;
  /** For the pointer. The keyboard reaches the same tag in the detail. */
  onTag: (argument: string) => void;
}

/** The paths inside one argument differ at their ends. */
function shortName(name: string): string {
  return name.length > NAME_LENGTH && name.includes(".") ? `…${name.slice(name.lastIndexOf(".") + 1)}` : name;
}

export function CallLine({ row, wouldBe, compared, onTag }: CallLineProps) {
  const { origins, intentHash } = row;
  const asExpected = endedAsItsVerdictSays(row);
  const cautions = asExpected ? cautionsOf(row) : [outcomeOf(row), ...cautionsOf(row)];
  return (
    <div class="call-line" data-testid="call-row" data-tool={row.tool} data-verdict={row.verdict}>
      <div class="call-head">
        <VerdictBadge call={row} />
        <span class="call-tool" title={visible(row.tool)}>
          <Text value={row.tool} limit={80} />
          {row.about && (
            <span class="call-about" title={visible(row.about)}>
              {" "}
              <Text value={row.about} />
            </span>
          )}
        </span>
        {asExpected && <OutcomeBadge call={row} />}
        {!row.about && (
          <span
            class="call-hash"
            title={intentHash === null ? "Refused before an intent was made" : visible(intentHash)}
          >
            <Text value={intentHash === null ? "no hash" : shortHash(intentHash)} />
          </span>
        )}
      </div>
      <div class="call-notes">
        {row.unverified && <Badge kind="caution" look={UNVERIFIED} />}
        {wouldBe && <Badge kind="caution" look={changeLook(wouldBe)} />}
        {compared && <Badge kind="caution" look={COMPARED} />}
        {row.mayLeak && <Badge kind="caution" look={MAY_LEAK} />}
        {cautions.map((look) => (
          <Badge key={look.label} kind="caution" look={look} />
        ))}
        {origins.slice(0, MOST_ORIGINS).map(([name, origin]) => (
          <span key={name} class="call-origin" title={visible(name)}>
            <Text value={shortName(name)} limit={NAME_LENGTH} />{" "}
            <span class="call-tag" onClick={() => onTag(name)}>
              <OriginBadge origin={origin} />
            </span>
          </span>
        ))}
        {origins.length > MOST_ORIGINS && <span>and {origins.length - MOST_ORIGINS} more</span>}
      </div>
    </div>
  );
}
