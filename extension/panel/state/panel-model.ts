import type { CallRow } from "../../../sandbox/gate/row.js";
import type { CallDetail, SandboxStatus, ToPanel } from "../messages.js";
import type { Entry, TurnEntry } from "./entries.js";
import { type Filter, NO_FILTER } from "./filter.js";
import { RowStore } from "./row-store.js";

/** What the user chose, which outlives the page. */
export interface SavedView {
  filter: Filter;
  selectedId: string | null;
  foldedTurns: string[];
}

export type LoadedDetail = CallDetail | "loading" | "missing";

/** All that the panel knows. It lives outside Preact, so that no change copies the rows. */
export class PanelModel {
  rows: RowStore;
  status: SandboxStatus = { state: "stopped", problem: null };
  detail: LoadedDetail = "loading";
  /** False until the first message, so that a panel with a history does not flash its welcome. */
  connected = false;
  /** Goes up each time that the list should bring the cursor into view. */
  revealCount = 0;

  #selectedId: string | null;
  /** Set while the keyboard rests on a turn. The call that was selected stays selected. */
  #cursorTurn: TurnEntry | null = null;
  /** A restored or revealed selection can be known before its row is. */
  #revealOnArrival: boolean;
  readonly #save: (view: SavedView) => void;
  readonly #listeners = new Set<() => void>();

  constructor(saved: SavedView | undefined, save: (view: SavedView) => void) {
    this.rows = new RowStore(saved?.filter ?? NO_FILTER, saved?.foldedTurns ?? []);
    this.#selectedId = saved?.selectedId ?? null;
    this.#revealOnArrival = this.#selectedId !== null;
    this.#save = save;
  }

  get selectedRow(): CallRow | undefined {
    return this.#selectedCall()?.row;
  }

  get cursor(): Entry | undefined {
    return this.#cursorTurn ?? this.#selectedCall();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  receive(message: ToPanel): void {
    this.connected = true;
    switch (message.type) {
      case "reset":
        this.rows = new RowStore(this.rows.filter, this.rows.foldedTurns);
        this.#cursorTurn = null;
        this.detail = "loading";
        break;
      case "rows":
        for (const row of message.rows) this.rows.put(row);
        if (this.#revealOnArrival && this.#selectedCall()) this.#revealCursor();
        break;
      case "detail":
        if (message.id === this.#selectedId) this.detail = message.detail ?? "missing";
        break;
      case "reveal":
        this.#reveal(message.id);
        break;
      case "status":
        this.status = message.status;
        break;
    }
    this.#notify();
  }

  setFilter(filter: Filter): void {
    this.rows.setFilter(filter);
    this.#revealCursor();
    this.#viewChanged();
  }

  moveTo(entry: Entry): void {
    if (entry.kind === "turn") this.#cursorTurn = entry;
    else this.#select(entry.row.id);
    this.#revealCursor();
    this.#viewChanged();
  }

  setFolded(turn: TurnEntry, folded: boolean): void {
    this.rows.setFolded(turn, folded);
    this.moveTo(turn);
  }

  #reveal(id: string): void {
    this.#select(id);
    const call = this.rows.call(id);
    if (call) {
      if (!call.matches) this.rows.setFilter(NO_FILTER);
      this.rows.setFolded(call.turn, false);
      this.#revealCursor();
    } else this.#revealOnArrival = true;
    this.#viewChanged();
  }

  #select(id: string): void {
    if (id !== this.#selectedId) this.detail = "loading";
    this.#selectedId = id;
    this.#cursorTurn = null;
  }

  #selectedCall() {
    return this.#selectedId === null ? undefined : this.rows.call(this.#selectedId);
  }

  #revealCursor(): void {
    this.#revealOnArrival = false;
    this.revealCount++;
  }

  #viewChanged(): void {
    this.#save({ filter: this.rows.filter, selectedId: this.#selectedId, foldedTurns: this.rows.foldedTurns });
    this.#notify();
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
