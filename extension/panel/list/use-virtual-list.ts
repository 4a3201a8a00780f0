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

/** Only a first guess: tags wrap, so each line is measured once it is drawn. */
const ESTIMATED_HEIGHT = 50;

export type VirtualList = Virtualizer<HTMLDivElement, HTMLDivElement>;

export function useVirtualList(
  scroller: RefObject<HTMLDivElement | null>,
  entries: readonly Entry[],
  cursorIndex: number,
): VirtualList {
  const [, setRevision] = useState(0);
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
    scrollToFn: elementScroll,
    onChange: () => setRevision((revision) => revision + 1),
  };
  const [list] = useState(() => new Virtualizer(options));
  list.setOptions(options);

  /* oxlint-disable no-underscore-dangle -- the library's names for what an adapter must call */
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => list._willUpdate());
  /* oxlint-enable no-underscore-dangle */
  return list;
}
