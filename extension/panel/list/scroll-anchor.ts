const SLACK_PIXELS = 4;

interface Drawing {
  lineCount: number;
  revealCount: number;
  /** The cursor's line, if it is in the list. */
  cursorLine: Element | null;
}

/** Holds a list to its tail, or to a line that was just revealed, until the user scrolls away. */
export class ScrollAnchor {
  #heldTo: "tail" | "cursor" | null = "tail";
  /** Where the list was last seen. Any other position is the user's doing. */
  #top = 0;
  #atEnd = true;
  #lineCount = 0;
  #revealCount = 0;

  /** Call after every draw, because lines move as their real heights become known. */
  hold(list: Element, { lineCount, revealCount, cursorLine }: Drawing): void {
    this.scrollOnOurOwn(list, () => {
      if (revealCount !== this.#revealCount) this.#heldTo = cursorLine ? "cursor" : "tail";
      else if (lineCount > this.#lineCount && this.#atEnd) this.#heldTo = "tail";

      if (this.#heldTo === "tail") list.scrollTop = list.scrollHeight;
      else if (this.#heldTo === "cursor") cursorLine?.scrollIntoView({ block: "nearest" });
    });
    this.#atEnd = isAtEnd(list);
    this.#lineCount = lineCount;
    this.#revealCount = revealCount;
  }

  /** Runs a scroll that must not be taken for the user's. */
  scrollOnOurOwn(list: Element, scroll: () => void): void {
    if (list.scrollTop !== this.#top) {
      this.#atEnd = isAtEnd(list);
      this.#heldTo = this.#atEnd ? "tail" : null;
    }
    scroll();
    this.#top = list.scrollTop;
  }
}

function isAtEnd({ scrollHeight, scrollTop, clientHeight }: Element): boolean {
  return scrollHeight - scrollTop - clientHeight <= SLACK_PIXELS;
}
