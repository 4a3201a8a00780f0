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
import { type ArgumentView, argumentViewsOf } from "./argument-views.js";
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

function Argument({ view: { name, value, trace } }: { view: ArgumentView }) {
  const text = useMemo(() => (typeof value === "string" && value !== "" ? value : prettyJson(value)), [value]);
  const sources = useContext(SourcesContext);
  const opened = sources?.open.get(name);
  const loaded = typeof opened === "object" ? opened : undefined;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (loaded)
      for (const part of [element.current, element.current?.querySelector("mark")])
        part?.scrollIntoView({ block: "nearest" });
  }, [loaded]);
  return (
    <div ref={element} class="argument">
      <div class="argument-name">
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
      </div>
      <div class="argument-value">
        <LongText value={text} limit={400} />
      </div>
      <CopyButton what={`the value of ${visible(name, 40)}`} value={value} />
      {trace && (
        <div class="argument-trace">
          {trace.sightings.length === 0 && <p class="muted">{originLook(trace.origin).meaning}</p>}
          <LongList class="sightings" unit="value" items={trace.sightings}>
            {(sighting, index) => (
              <SightingView
                sighting={sighting}
                argument={{ text, origin: trace.origin }}
                source={loaded && (loaded[index] ?? null)}
              />
            )}
          </LongList>
        </div>
      )}
    </div>
  );
}
