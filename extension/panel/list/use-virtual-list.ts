import {
  Virtualizer,
  type VirtualizerOptions,
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type Range,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import type { Entry } from "../state/entries.js";
import { ScrollAnchor } from "./scroll-anchor.js";

/** Only a first guess: tags wrap, so each line is measured once it is drawn. */
const ESTIMATED_HEIGHT = 44;

type VirtualList = Virtualizer<HTMLDivElement, HTMLDivElement>;

export function useVirtualList(
  scroller: RefObject<HTMLDivElement | null>,
  entries: readonly Entry[],
  cursorIndex: number,
  revealCount: number,
): VirtualList {
  const [, setRevision] = useState(0);
  const [anchor] = useState(() => new ScrollAnchor());
  const options: VirtualizerOptions<HTMLDivElement, HTMLDivElement> = {
    count: entries.length,
    overscan: 6,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_HEIGHT,
    // A new function here makes the virtualizer lay out every line again.
    getItemKey: useCallback((index: number) => entries[index]?.serial ?? -1, [entries]),
    // The cursor's line is always drawn, since aria-activedescendant points at it.
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = defaultRangeExtractor(range);
        if (cursorIndex < 0 || indexes.includes(cursorIndex)) return indexes;
        return [...indexes, cursorIndex].toSorted((a, b) => a - b);
      },
      [cursorIndex],
    ),
    observeElementRect,
    observeElementOffset,
    scrollToFn: (...scroll) => {
      if (scroller.current) anchor.scrollOnOurOwn(scroller.current, () => elementScroll(...scroll));
    },
    onChange: () => setRevision((revision) => revision + 1),
  };
  const [list] = useState(() => new Virtualizer(options));
  list.setOptions(options);

  /* oxlint-disable no-underscore-dangle -- the library's names for what an adapter must call */
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => list._willUpdate());
  /* oxlint-enable no-underscore-dangle */

  useLayoutEffect(() => {
    if (!scroller.current) return;
    const cursorLine = scroller.current.querySelector(`[data-index="${cursorIndex}"]`);
    anchor.hold(scroller.current, { lineCount: entries.length, revealCount, cursorLine });
  });
  return list;
}
