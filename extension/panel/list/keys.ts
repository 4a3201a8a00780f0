import type { Entry, TurnEntry } from "../state/entries.js";

const PAGE = 10;

export type KeyAction =
  | { type: "move"; to: Entry }
  | { type: "fold"; turn: TurnEntry; folded: boolean }
  | { type: "flow"; turn: TurnEntry }
  | { type: "enter" };

/** The keys of an ARIA tree, and F for the flow. `index` is the cursor's, or -1 if it has none. Null: the key does nothing here. */
export function actionFor(key: string, entries: readonly Entry[], index: number): KeyAction | null {
  const move = (target: number): KeyAction | null => {
    const to = entries[Math.max(0, Math.min(target, entries.length - 1))];
    return to ? { type: "move", to } : null;
  };

  switch (key) {
    case "ArrowDown":
      return move(index + 1);
    case "ArrowUp":
      return move(index < 0 ? Infinity : index - 1);
    case "PageDown":
      return move(index + PAGE);
    case "PageUp":
      return move(index - PAGE);
    case "Home":
      return move(0);
    case "End":
      return move(Infinity);
  }

  const entry = entries[index];
  if (!entry) return null;
  const isTurn = entry.kind === "turn";
  switch (key) {
    case "ArrowLeft":
      return isTurn ? { type: "fold", turn: entry, folded: true } : { type: "move", to: entry.turn };
    case "ArrowRight":
      if (!isTurn) return null;
      return entry.folded ? { type: "fold", turn: entry, folded: false } : move(index + 1);
    case "Enter":
    case " ":
      return isTurn ? { type: "fold", turn: entry, folded: !entry.folded } : { type: "enter" };
    case "f":
    case "F":
      return { type: "flow", turn: isTurn ? entry : entry.turn };
    default:
      return null;
  }
}
