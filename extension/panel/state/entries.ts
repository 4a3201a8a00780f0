// The two kinds of line in the list.
import type { CallRow } from "../../../sandbox/record/row.js";
import type { Searchable } from "./filter.js";

interface Line {
  /** Never reused, so it can key a measured height or a DOM id. */
  readonly serial: number;
  /** Where the line was last put in the list. Ask the store's `indexOf`, which knows whether that still holds. */
  index: number;
}

export interface TurnEntry extends Line {
  readonly kind: "turn";
  readonly key: string;
  readonly conversation: CallRow["conversation"];
  readonly turnId: string | null;
  title: string | null;
  folded: boolean;
  readonly calls: CallEntry[];
  /** How many of its calls pass the filter. */
  matching: number;
}

export interface CallEntry extends Line, Searchable {
  readonly kind: "call";
  readonly turn: TurnEntry;
  row: CallRow;
  matches: boolean;
}

export type Entry = TurnEntry | CallEntry;
