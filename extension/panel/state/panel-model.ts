import type { VerdictChange } from "../../../sandbox/history/verdict-change.js";
import type { Flow } from "../../../sandbox/record/flow.js";
import type { Check } from "../../../sandbox/record/record.js";
import type { CallRow } from "../../../sandbox/record/row.js";
import type { SourceText } from "../../../sandbox/record/source-text.js";
import type { CallDetail, LogStatus, Rejudging, SandboxStatus, ToPanel } from "../messages.js";
import { isHeld } from "../parts/agent-looks.js";
import { ControlsModel, type ControlsView } from "./controls-model.js";
import { Drafts } from "./drafts.js";
import type { Entry, TurnEntry } from "./entries.js";
import { type Filter, NO_FILTER } from "./filter.js";
import { type OpenFixes, fixesAfter } from "./fixes-model.js";
import { RowStore } from "./row-store.js";

/** What the user chose, which outlives the page. */
export interface SavedView {
  filter: Filter;
  selectedId: string | null;
  foldedTurns: string[];
  check?: WantedCheck;
  comparedId?: string | null;
  drafts?: Drafts["saved"];
  controls?: ControlsView;
}

/** A check can be asked for before the record that names it is loaded. */
type WantedCheck = Check["name"] | "first failed" | null;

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
  /** Goes up each time that the marked check should be brought into view. */
  checkRevealCount = 0;
  /** The call that the selected one is compared with. */
  compared: { id: string; detail: LoadedDetail } | null = null;
  /** The selected call's arguments whose sources are open. */
  readonly sources = new Map<string, (SourceText | null)[] | "loading">();
  /** The turn whose flow is shown in place of a call, and that flow as it was up to the call `id`. */
  flow: { turn: TurnEntry; loaded: { id: string; flow: Flow | null } | null } | null = null;
  /** Those of the selected call, once they are asked for. */
  fixes: OpenFixes | null = null;
  readonly drafts: Drafts;
  readonly controls: ControlsModel;

  #check: WantedCheck;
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
    this.#check = saved?.check ?? null;
    this.compared = saved?.comparedId ? { id: saved.comparedId, detail: "loading" } : null;
    this.drafts = new Drafts(saved?.drafts ?? [], () => this.#viewChanged());
    this.controls = new ControlsModel(saved?.controls, () => this.#viewChanged());
    this.#save = save;
    this.#pointerIsOnCard = pointerIsOnCard;
  }

  get selectedRow(): CallRow | undefined {
    return this.#selectedCall()?.row;
  }

  /** The workspace's calls that wait for a person, other than the selected one. */
  get waitingElsewhere(): string[] {
    return this.log.source === "workspace"
      ? [...this.rows.waiting, ...this.rows.held].filter((id) => id !== this.#selectedId)
      : [];
  }

  get cursor(): Entry | undefined {
    return this.#cursorTurn ?? this.#selectedCall();
  }

  get steps(): Check[] {
    return this.selectedRow && typeof this.detail === "object" ? this.detail.record.steps : [];
  }

  get markedCheck(): Check | undefined {
    const wanted = this.#check;
    return this.steps.find(({ name, status }) => (wanted === "first failed" ? status === "failed" : name === wanted));
  }

  /** With no check marked, forwards is the first and backwards the last. */
  checkBeside(direction: 1 | -1): Check | undefined {
    const { steps, markedCheck } = this;
    return markedCheck ? steps[steps.indexOf(markedCheck) + direction] : steps.at(direction > 0 ? 0 : -1);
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
    this.fixes &&= fixesAfter(this.fixes, message);
    switch (message.type) {
      case "reset":
        this.rows = new RowStore(this.rows.filter, this.rows.foldedTurns);
        this.#cursorTurn = null;
        this.#revealOnArrival = this.#selectedId !== null;
        this.detail = "loading";
        this.refusal = null;
        this.flow = null;
        this.fixes = null;
        this.sources.clear();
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
        if (message.id === this.compared?.id) this.compared.detail = message.detail ?? "missing";
        break;
      case "sources":
        if (message.id === this.#selectedId && this.sources.has(message.argument))
          this.sources.set(message.argument, message.sources);
        break;
      case "flow":
        if (this.flow && this.rows.call(message.id)?.turn === this.flow.turn) this.flow.loaded = message;
        break;
      case "resent":
        this.drafts.settle(message.id, message.problem);
        break;
      case "reveal":
        // In a side bar, an open form would hide the replay that was just asked for.
        if (this.rows.call(message.id)?.row.conversation.kind === "replay") this.controls.update({ form: null });
        if (!this.#isDeciding()) this.show(message.id, message.check);
        break;
      case "openFixes":
        this.show(message.id);
        this.fixes = { callId: message.id, offer: null };
        break;
      case "refused":
        if (message.id === this.#selectedId) this.refusal = message.reason;
        break;
      case "live":
        this.controls.live = message.live;
        break;
      case "openLiveForm":
        this.controls.open(message.form, message.tool);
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

  markCheck(name: Check["name"] | null): void {
    this.#check = name;
    this.checkRevealCount++;
    this.#viewChanged();
  }

  stepCheck(direction: 1 | -1): void {
    const step = this.checkBeside(direction);
    if (step) this.markCheck(step.name);
  }

  stepDenial(direction: 1 | -1): void {
    const denial = this.rows.denialBeside(this.cursor, direction);
    if (denial) this.show(denial.row.id, "first failed");
  }

  compareWith(id: string | null): void {
    if (id !== this.compared?.id) this.compared = id === null ? null : { id, detail: "loading" };
    this.#viewChanged();
  }

  setFixes(fixes: OpenFixes | null): void {
    this.fixes = fixes;
    this.#notify();
  }

  setSourceOpen(argument: string, open: boolean): void {
    if (!open) this.sources.delete(argument);
    else if (!this.sources.has(argument)) this.sources.set(argument, "loading");
    this.#notify();
  }

  showFlow(turn: TurnEntry): void {
    const flow = this.flow?.turn === turn ? this.flow : { turn, loaded: null };
    this.#select(null);
    this.flow = flow;
    this.moveTo(turn);
  }

  show(id: string, check: WantedCheck = null): void {
    this.#select(id);
    this.#check = check;
    this.checkRevealCount++;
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
    // An agent's call can be answered for an hour, so it takes no selection away.
    const wanted = newcomer ?? (this.selectedRow || this.flow ? undefined : rows.findLast(isHeld));
    if (wanted && this.log.source === "workspace" && !this.#isDeciding()) this.show(wanted.id);
  }

  /** While this holds, only the person changes the selection: a click must reach the call that they have read. */
  #isDeciding(): boolean {
    const state = this.selectedRow?.approval?.state;
    return state === "waiting" || (state === "open" && !this.fixes?.taken && this.#pointerIsOnCard());
  }

  #select(id: string | null): void {
    if (id !== this.#selectedId) {
      this.detail = "loading";
      this.refusal = null;
      this.#check = null;
      this.fixes = null;
      this.sources.clear();
    }
    this.flow = null;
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
    this.#save({
      filter: this.rows.filter,
      selectedId: this.#selectedId,
      foldedTurns: this.rows.foldedTurns,
      check: this.#check,
      comparedId: this.compared?.id ?? null,
      drafts: this.drafts.saved,
      controls: this.controls.view,
    });
    this.#notify();
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
