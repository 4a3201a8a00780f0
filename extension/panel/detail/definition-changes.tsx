import { type ChangeObject, diffArrays } from "diff";
import { useMemo } from "preact/hooks";
import { Sign } from "../actions/difference-list.js";
import type { Difference } from "../actions/differences.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";

const CONTEXT_CHARACTERS = 60;
/** Beyond this many changed words, a text counts as rewritten. */
const MAX_EDITS = 1000;
const SHOWN_AT_FIRST = 10_000;

type Part = Pick<ChangeObject<string>, "value" | "added" | "removed">;

/** Word by word, and only what is unchanged is cut: small edits at both ends must not hide one in the middle. */
export function DefinitionChanges({ differences }: { differences: Difference[] }) {
  return (
    <LongList class="differences" unit="difference" items={differences}>
      {(difference) => <Change {...difference} />}
    </LongList>
  );
}

function Change({ path, before, after }: Difference) {
  const parts = useMemo(() => partsOf(JSON.stringify(before) ?? "", JSON.stringify(after) ?? ""), [before, after]);
  return (
    <>
      <strong>
        <Text value={path} />
      </strong>
      <Side parts={parts} earlier isAbsent={before === undefined} />
      <Side parts={parts} earlier={false} isAbsent={after === undefined} />
    </>
  );
}

function Side({ parts, earlier, isAbsent }: { parts: Part[]; earlier: boolean; isAbsent: boolean }) {
  return (
    <p class="side" data-tone={earlier ? "bad" : "good"}>
      <Sign earlier={earlier} />
      <span>
        {isAbsent && <em class="muted">absent</em>}
        {parts.map(({ value, added, removed }, index) => {
          if (!added && !removed) return <Text value={shortened(value, index === 0, index === parts.length - 1)} />;
          const isOfThisSide = removed === earlier && value !== "";
          return (
            isOfThisSide && (
              <mark>
                <LongText value={value} limit={SHOWN_AT_FIRST} />
              </mark>
            )
          );
        })}
      </span>
    </p>
  );
}

function partsOf(before: string, after: string): Part[] {
  const words = (text: string): string[] => text.match(/ ?(?:[\p{L}\p{M}\p{N}]{1,40}|[^])/gu) ?? [];
  const parts = diffArrays(words(before), words(after), { maxEditLength: MAX_EDITS });
  return (
    parts?.map((part) => ({ ...part, value: part.value.join("") })) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ]
  );
}

function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  const characters = Array.from(text);
  if (characters.length <= 2 * CONTEXT_CHARACTERS) return text;
  const [head, tail] = [characters.slice(0, CONTEXT_CHARACTERS), characters.slice(-CONTEXT_CHARACTERS)];
  return `${isFirst ? "" : head.join("")} … ${isLast ? "" : tail.join("")}`.trim();
}
