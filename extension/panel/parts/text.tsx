// Every string that comes from a record is drawn by one of these two.
import { useState } from "preact/hooks";
import { clip, piecesOf } from "./hostile-text.js";
import { ShowMore } from "./show-more.js";

/** Text grows by steps, since megabytes drawn at once would hang the page. */
const GROWTH = 20;

interface TextProps {
  value: string;
  limit?: number;
  multiline?: boolean;
}

export function Text({ value, limit = 300, multiline = false }: TextProps) {
  return (
    <bdi class={multiline ? "multiline" : undefined} dir="ltr">
      {piecesOf(clip(value, limit), multiline).map(({ text, spelled }) =>
        spelled ? (
          <span class="spelled" title="Invisible characters, spelled out">
            {text}
          </span>
        ) : (
          text
        ),
      )}
    </bdi>
  );
}

/** Text of any length, with a way to see the rest. */
export function LongText({ value, limit = 600, testId }: { value: string; limit?: number; testId?: string }) {
  const [shown, setShown] = useState(limit);
  return (
    <>
      <span data-testid={testId}>
        <Text value={value} limit={shown} multiline />
      </span>
      <ShowMore left={value.length - shown} unit="character" onClick={() => setShown(shown * GROWTH)} />
    </>
  );
}
