import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { CallRecord } from "../../../sandbox/record/record.js";
import { OriginBadge } from "../parts/badges.js";
import { CopyButton } from "../parts/copy-button.js";
import { prettyJson } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { Icon } from "../parts/icon.js";
import { originLook } from "../parts/origin-looks.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { type ArgumentView, type Trace, argumentViewsOf } from "./argument-views.js";
import { Block, Code } from "./blocks.js";
import { SightingView } from "./sighting.js";
import { SourcesContext } from "./sources-context.js";

export function Arguments({ record }: { record: CallRecord }) {
  const views = useMemo(() => argumentViewsOf(record), [record]);
  return (
    <Block title="Arguments" value={record.arguments}>
      {views === null && <Code value={prettyJson(record.arguments)} />}
      {views?.length === 0 && <p class="muted">This call has none.</p>}
      <ArgumentList views={views ?? []} />
    </Block>
  );
}

export function ArgumentList({ views }: { views: ArgumentView[] }) {
  return (
    <LongList class="arguments" unit="argument" items={views}>
      {(view) => <Argument view={view} />}
    </LongList>
  );
}

function Argument({ view: { name, value, trace, inside } }: { view: ArgumentView }) {
  const text = useMemo(() => (typeof value === "string" && value !== "" ? value : prettyJson(value)), [value]);
  const element = useScrollToSource(name);
  return (
    <div ref={element} class="argument">
      <div class="argument-name">
        <TaggedName name={name} trace={trace} />
      </div>
      <div class="argument-value">
        <LongText value={text} limit={400} />
      </div>
      <CopyButton what={`the value of ${visible(name, 40)}`} value={value} />
      {(trace !== null || inside.length > 0) && (
        <div class="argument-trace">
          {trace && <Sightings name={name} trace={trace} text={text} />}
          {inside.map((part) => (
            <NestedArgument key={part.name} {...part} />
          ))}
        </div>
      )}
    </div>
  );
}

/** Its values are in the argument above it, so it has only a tag and evidence. */
function NestedArgument({ name, trace }: { name: string; trace: Trace }) {
  const element = useScrollToSource(name);
  return (
    <div ref={element} class="nested-argument" data-testid="nested-argument">
      <div class="nested-name">
        <TaggedName name={name} trace={trace} />
      </div>
      <Sightings name={name} trace={trace} text={null} />
    </div>
  );
}

function TaggedName({ name, trace }: { name: string; trace: Trace | null }) {
  const sources = useContext(SourcesContext);
  const opened = sources?.open.get(name);
  return (
    <>
      <strong>
        <Text value={name} />
      </strong>
      {sources && trace?.sightings.some(({ seen }) => seen) ? (
        <button
          type="button"
          class="tag-button"
          aria-expanded={opened !== undefined}
          onClick={() => sources.setOpen(name, opened === undefined)}
        >
          <OriginBadge origin={trace.origin} />
          <Icon name={opened ? "chevron-down" : "chevron-right"} />
          <span class="spoken">source of {visible(name, 40)}</span>
        </button>
      ) : (
        trace && <OriginBadge origin={trace.origin} />
      )}
    </>
  );
}

function Sightings({ name, trace, text }: { name: string; trace: Trace; text: string | null }) {
  const loaded = useLoadedSources(name);
  return (
    <>
      {trace.sightings.length === 0 && <p class="muted">{originLook(trace.origin).meaning}</p>}
      <LongList class="sightings" unit="value" items={trace.sightings}>
        {(sighting, index) => (
          <SightingView
            sighting={sighting}
            argument={{ text, origin: trace.origin }}
            isExplained={trace.sightings
              .slice(0, index)
              .some(({ seen, origin }) => !seen && origin === sighting.origin)}
            source={loaded && (loaded[index] ?? null)}
          />
        )}
      </LongList>
    </>
  );
}

function useLoadedSources(name: string) {
  const opened = useContext(SourcesContext)?.open.get(name);
  return typeof opened === "object" ? opened : undefined;
}

function useScrollToSource(name: string) {
  const loaded = useLoadedSources(name);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (loaded)
      for (const part of [element.current, element.current?.querySelector("mark")])
        part?.scrollIntoView({ block: "nearest" });
  }, [loaded]);
  return element;
}
