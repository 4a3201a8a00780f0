import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const SLACK_PIXELS = 4;

interface Anchoring {
  lineCount: number;
  revealCount: number;
  /** The DOM id of the cursor's line, if it is in the list. */
  cursorId: string | undefined;
}

/**
 * Holds the list to its tail, or to a line that was just revealed, until the user scrolls away.
 * It holds after every draw, because lines move as their real heights become known. Returns the scroll handler.
 */
export function useScrollAnchor(
  scroller: RefObject<HTMLElement | null>,
  { lineCount, revealCount, cursorId }: Anchoring,
) {
  const { current: held } = useRef({
    to: "tail" as "tail" | "cursor" | null,
    top: 0,
    atEnd: true,
    lineCount,
    revealCount: 0,
  });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    // The user may have scrolled since the last frame, with the event still to come.
    onScroll();
    if (revealCount !== held.revealCount) held.to = cursorId === undefined ? "tail" : "cursor";
    else if (lineCount > held.lineCount && held.atEnd) held.to = "tail";

    if (held.to === "tail") element.scrollTop = element.scrollHeight;
    else if (held.to === "cursor" && cursorId) document.getElementById(cursorId)?.scrollIntoView({ block: "nearest" });
    Object.assign(held, { top: element.scrollTop, atEnd: isAtEnd(element), lineCount, revealCount });
  });

  function onScroll(): void {
    const element = scroller.current;
    if (!element || element.scrollTop === held.top) return;
    held.top = element.scrollTop;
    held.atEnd = isAtEnd(element);
    held.to = held.atEnd ? "tail" : null;
  }

  return onScroll;
}

function isAtEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight <= SLACK_PIXELS;
}
