import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Sighting } from "../../../sandbox/origins/origin.js";
import type { SourceText } from "../../../sandbox/record/source-text.js";
import { ShowMore } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { SourcesContext } from "./sources-context.js";

const FIRST_CHARACTERS = 4000;
const GROWTH = 20;

/** The field or message that a value was seen in. A very long one grows outwards from the match. */
export function WholeSource({ source, seen }: { source: SourceText; seen: NonNullable<Sighting["seen"]> }) {
  const { text, callId, target } = source;
  const sources = useContext(SourcesContext);
  const [lead, setLead] = useState(FIRST_CHARACTERS);
  const from = Math.max(0, seen.start - lead);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector("mark");
    if (mark) box.current?.scrollTo({ top: mark.offsetTop - box.current.clientHeight / 3 });
  }, []);

  return (
    <>
      <div
        ref={box}
        class="excerpt whole-source"
        data-testid="whole-source"
        role="group"
        aria-label="The whole source"
        tabIndex={0}
      >
        <ShowMore left={from} unit="character" onClick={() => setLead(lead * GROWTH)} />
        <Text value={text.slice(from, seen.start)} limit={lead} multiline />
        <mark>
          <LongText value={text.slice(seen.start, seen.end)} limit={FIRST_CHARACTERS} />
        </mark>
        <LongText value={text.slice(seen.end)} limit={FIRST_CHARACTERS} />
      </div>
      <button type="button" class="link" onClick={() => sources?.showCall(callId)}>
        {seen.kind === "user" ? "Go to the first call after this message" : "Go to the call that returned this"}
        {target !== null && (
          <>
            {" "}
            (<Text value={target} limit={60} />)
          </>
        )}
      </button>
    </>
  );
}
