import type { CallRow } from "../../../sandbox/record/row.js";
import { isHeld } from "../parts/agent-looks.js";
import type { CallEntry, Entry, TurnEntry } from "./entries.js";
import { type Filter, type Searchable, matcherFor, searchableOf } from "./filter.js";

let nextSerial = 0;

/** Every row, grouped by turn, and the flat list of those that show. A new row at the end costs no walk of the rest. */
export class RowStore {
  readonly #calls = new Map<string, CallEntry>();
  readonly #turns = new Map<string, TurnEntry>();
  readonly #tools = new Set<string>();
  readonly #waiting = new Set<string>();
  readonly #held = new Map<string, CallRow>();
  readonly #retries = new Map<string, CallEntry[]>();
  readonly #foldedTurns: Set<string>;
  #filter: Filter;
  #matches: (call: Searchable) => boolean;
  #matching = 0;
  #denials = 0;
  /** Null when it has to be laid out again. Otherwise it only grows, so an index into it stays good. */
  #entries: Entry[] | null = [];

  constructor(filter: Filter, foldedTurns: Iterable<string>) {
    this.#filter = filter;
    this.#matches = matcherFor(filter);
    this.#foldedTurns = new Set(foldedTurns);
  }

  get total(): number {
    return this.#calls.size;
  }

  get matching(): number {
    return this.#matching;
  }

  get tools(): ReadonlySet<string> {
    return this.#tools;
  }

  /** The ids of the calls that wait for a person, oldest first. */
  get waiting(): ReadonlySet<string> {
    return this.#waiting;
  }

  /** The ids of an agent's calls that a person can still approve, latest first. */
  get held(): string[] {
    return [...this.#held.values()].flatMap((row) => (isHeld(row) ? row.id : [])).toReversed();
  }

  /** How many calls pass the filter and were not allowed. */
  get denials(): number {
    return this.#denials;
  }

  get filter(): Filter {
    return this.#filter;
  }

  get foldedTurns(): string[] {
    return [...this.#foldedTurns];
  }

  get entries(): readonly Entry[] {
    return (this.#entries ??= this.#layOut());
  }

  call(id: string): CallEntry | undefined {
    return this.#calls.get(id);
  }

  retriesOf(id: string): CallRow[] {
    return this.#retries.get(id)?.map(({ row }) => row) ?? [];
  }

  /** The next of those in the list's order, or the one before, going round at the ends. Folded turns count. */
  denialBeside(from: Entry | undefined, direction: 1 | -1): CallEntry | undefined {
    const all = [...this.#turns.values()].flatMap((turn): Entry[] => [turn, ...turn.calls]);
    if (direction < 0) all.reverse();
    const next = from ? all.indexOf(from) + 1 : 0;
    return [...all.slice(next), ...all.slice(0, next)].find(
      (entry): entry is CallEntry => entry.kind === "call" && entry.matches && isDenial(entry),
    );
  }

  /** -1 when the entry is filtered out or folded away. */
  indexOf(entry: Entry): number {
    return this.entries[entry.index] === entry ? entry.index : -1;
  }

  put(row: CallRow): void {
    this.#tools.add(row.tool);
    if (row.approval?.state === "waiting") this.#waiting.add(row.id);
    else this.#waiting.delete(row.id);
    if (isHeld(row)) this.#held.set(row.id, row);
    else this.#held.delete(row.id);
    const known = this.#calls.get(row.id);
    if (known) this.#replace(known, row);
    else this.#add(row);
  }

  setFilter(filter: Filter): void {
    this.#filter = filter;
    this.#matches = matcherFor(filter);
    this.#entries = this.#layOut((call) => this.#match(call));
  }

  setFolded(turn: TurnEntry, folded: boolean): void {
    if (turn.folded === folded) return;
    turn.folded = folded;
    if (folded) this.#foldedTurns.add(turn.key);
    else this.#foldedTurns.delete(turn.key);
    this.#entries = null;
  }

  #replace(call: CallEntry, row: CallRow): void {
    const matched = call.matches;
    this.#count(call, false);
    Object.assign(call, searchableOf(row), { row });
    if (this.#match(call) !== matched) this.#entries = null;
  }

  #add(row: CallRow): void {
    const key = JSON.stringify([row.conversation.id, row.turnId]);
    const knownTurn = this.#turns.get(key);
    const turn = knownTurn ?? this.#addTurn(key, row);
    turn.title ??= row.turnTitle;

    const call: CallEntry = {
      kind: "call",
      serial: nextSerial++,
      index: -1,
      turn,
      row,
      ...searchableOf(row),
      matches: false,
    };
    turn.calls.push(call);
    this.#calls.set(row.id, call);
    if (row.retryOf !== null) {
      const retries = this.#retries.get(row.retryOf) ?? [];
      retries.push(call);
      this.#retries.set(row.retryOf, retries);
    }
    if (!this.#match(call) || !this.#entries) return;

    if (!knownTurn) append(this.#entries, turn);
    const last = this.#entries.at(-1);
    if ((last?.kind === "call" ? last.turn : last) !== turn) this.#entries = null;
    else if (!turn.folded) append(this.#entries, call);
  }

  #addTurn(key: string, { conversation, turnId }: CallRow): TurnEntry {
    const turn: TurnEntry = {
      kind: "turn",
      serial: nextSerial++,
      index: -1,
      key,
      conversation,
      turnId,
      title: null,
      folded: this.#foldedTurns.has(key),
      calls: [],
      matching: 0,
    };
    this.#turns.set(key, turn);
    return turn;
  }

  #match(call: CallEntry): boolean {
    this.#count(call, this.#matches(call));
    return call.matches;
  }

  #count(call: CallEntry, matches: boolean): void {
    if (matches === call.matches) return;
    call.matches = matches;
    const change = matches ? 1 : -1;
    call.turn.matching += change;
    this.#matching += change;
    if (isDenial(call)) this.#denials += change;
  }

  /** A new filter is tried on the way, so that the calls are walked once. */
  #layOut(matches = (call: CallEntry): boolean => call.matches): Entry[] {
    const entries: Entry[] = [];
    for (const turn of this.#turns.values()) {
      append(entries, turn);
      for (const call of turn.calls) if (matches(call) && !turn.folded) append(entries, call);
      if (turn.matching === 0) entries.pop();
    }
    return entries;
  }
}

function isDenial({ verdict }: CallEntry): boolean {
  return verdict !== "ALLOW";
}

function append(entries: Entry[], entry: Entry): void {
  entry.index = entries.push(entry) - 1;
}
