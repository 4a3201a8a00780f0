import { useMemo } from "preact/hooks";
import type { Json } from "../../../sandbox/util/json.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { type Difference, changedPart } from "./differences.js";

const CONTEXT_CHARACTERS = 80;

export function DifferenceList({ differences }: { differences: Difference[] }) {
  return (
    <LongList class="differences" unit="difference" items={differences}>
      {({ path, before, after }) => (
        <>
          <strong>
            <Text value={path} />
          </strong>
          <Side value={before} other={after} earlier />
          <Side value={after} other={before} earlier={false} />
        </>
      )}
    </LongList>
  );
}

/** As JSON, so that 42 and "42" do not look alike. What both sides share is cut short, so the change is in sight. */
function Side({ value, other, earlier }: { value: Json | undefined; other: Json | undefined; earlier: boolean }) {
  const [lead, changed, tail] = useMemo(
    () => changedPart(JSON.stringify(value) ?? "", JSON.stringify(other) ?? ""),
    [value, other],
  );
  return (
    <p class="side" data-tone={earlier ? "bad" : "good"}>
      <Sign earlier={earlier} />
      <span>
        {value === undefined && <em class="muted">absent</em>}
        {lead.length > CONTEXT_CHARACTERS && "…"}
        <Text value={lead.slice(-CONTEXT_CHARACTERS)} />
        {changed !== "" && (
          <mark>
            <LongText value={changed} limit={400} />
          </mark>
        )}
        <Text value={tail} limit={CONTEXT_CHARACTERS} />
      </span>
    </p>
  );
}

export function Sign({ earlier }: { earlier: boolean }) {
  return (
    <span class="sign" role="img" aria-label={earlier ? "earlier" : "later"}>
      {earlier ? "−" : "+"}
    </span>
  );
}
