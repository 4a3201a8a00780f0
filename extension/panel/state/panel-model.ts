import type { CallRow } from "../../../sandbox/gate/row.js";
import type { VerdictChange } from "../../../sandbox/replay/recorded/verdict-change.js";
import type { CallDetail, LogStatus, Rejudging, SandboxStatus, ToPanel } from "../messages.js";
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
  log: LogStatus = { source: "workspace", file: null, chain: null, problem: null };
  detail: LoadedDetail = "loading";
  /** Why the last action on the selected call was not done. */
  refusal: string | null = null;
  rejudging: Rejudging | null = null;
  /** False until the first message, so that a panel with a history does not flash its welcome. */
  connected = false;
  /** Goes up each time that the list should bring the cursor into view. */
  revealCount = 0;

  #changes = new Map<string, VerdictChange>();
  #selectedId: string | null;
  /** Set while the keyboard rests on a turn. The call that was selected stays selected. */
  #cursorTurn: TurnEntry | null = null;
  /** A restored or revealed selection can be known before its row is. */
  #revealOnArrival: boolean;
  readonly #save: (view: SavedView) => void;
  readonly #pointerIsOnCard: () => boolean;
  readonly #listeners = new Set<() => void>();

  constructor(saved: SavedView | undefined, save: (view: SavedView) => void, pointerIsOnCard = () => false) {
    this.rows = new RowStore(saved?.filter ?? NO_FILTER, saved?.foldedTurns ?? []);
    this.#selectedId = saved?.selectedId ?? null;
    this.#revealOnArrival = this.#selectedId !== null;
    this.#save = save;
    this.#pointerIsOnCard = pointerIsOnCard;
  }

  get selectedRow(): CallRow | undefined {
    return this.#selectedCall()?.row;
  }

  /** The workspace's calls that wait for a person, other than the selected one. */
  get waitingElsewhere(): string[] {
    return this.log.source === "workspace" ? [...this.rows.waiting].filter((id) => id !== this.#selectedId) : [];
  }

  get cursor(): Entry | undefined {
    return this.#cursorTurn ?? this.#selectedCall();
  }

  changeOf(id: string): VerdictChange | undefined {
    return this.#changes.get(id);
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
        this.refusal = null;
        this.#setRejudging(null);
        break;
      case "rejudged":
        this.#setRejudging(message.rejudging);
        break;
      case "rows":
        this.#takeRows(message.rows);
        break;
      case "detail":
        if (message.id === this.#selectedId) this.detail = message.detail ?? "missing";
        break;
      case "reveal":
        if (!this.#isDeciding()) this.show(message.id);
        break;
      case "refused":
        if (message.id === this.#selectedId) this.refusal = message.reason;
        break;
      case "log":
        this.log = message.log;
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

  show(id: string): void {
    this.#select(id);
    const call = this.rows.call(id);
    if (call) {
      if (!call.matches) this.rows.setFilter(NO_FILTER);
      this.rows.setFolded(call.turn, false);
      this.#revealCursor();
    } else this.#revealOnArrival = true;
    this.#viewChanged();
  }

  #setRejudging(rejudging: Rejudging | null): void {
    this.rejudging = rejudging;
    this.#changes = new Map(rejudging?.changes.map((change) => [change.id, change]));
  }

  #takeRows(rows: CallRow[]): void {
    const newcomer = rows.find(({ id, approval }) => approval?.state === "waiting" && !this.rows.waiting.has(id));
    for (const row of rows) this.rows.put(row);
    if (rows.some(({ id }) => id === this.#selectedId)) this.refusal = null;
    if (this.#revealOnArrival && this.#selectedCall()) this.#revealCursor();
    if (newcomer && this.log.source === "workspace" && !this.#isDeciding()) this.show(newcomer.id);
  }

  /** While this holds, only the person changes the selection: a click must reach the call that they have read. */
  #isDeciding(): boolean {
    const state = this.selectedRow?.approval?.state;
    return state === "waiting" || (state === "open" && this.#pointerIsOnCard());
  }

  #select(id: string): void {
    if (id !== this.#selectedId) {
      this.detail = "loading";
      this.refusal = null;
    }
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
