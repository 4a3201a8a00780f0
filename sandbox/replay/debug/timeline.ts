// What has happened so far, and where the debugger stands in it. Only moving past the end lets anything more happen,
// so going back and forth again never runs a tool twice.
import type { Moment } from "./moments.js";

/** A debugger that is left attached must not keep every call of the day. */
const MAX_MOMENTS = 20_000;

export type StopReason = "entry" | "step" | "pause" | "breakpoint" | "exception";
type Goal = (moment: Moment) => StopReason | undefined;

export interface TimelineListener {
  /** Whether a breakpoint or an exception filter stops at this moment. */
  stopsAt: Goal;
  stopped(reason: StopReason, moment: Moment): void;
  /** The debugger has moved past the last moment that there will be. */
  ended(): void;
}

export class Timeline {
  readonly #listener: TimelineListener;
  readonly #moments: Moment[] = [];
  /** What waits for the debugger to move past each of these moments. */
  readonly #holds = new Map<Moment, () => void>();
  #cursor = -1;
  /** Set while moving forwards. */
  #goal: Goal | undefined;
  #state: "open" | "complete" | "closed" = "open";

  constructor(listener: TimelineListener, { stopOnEntry = false } = {}) {
    this.#listener = listener;
    this.#goal = () => (stopOnEntry ? "entry" : undefined);
  }

  /** Undefined while it is moving. */
  get current(): Moment | undefined {
    return this.#goal ? undefined : this.#moments[this.#cursor];
  }

  /** Resolves once the debugger has moved past these moments, or is gone. */
  add(moments: readonly Moment[]): Promise<void> {
    const last = moments.at(-1);
    if (!last || this.#state === "closed") return Promise.resolve();
    if (this.#moments.length > MAX_MOMENTS) {
      const passed = Math.max(0, Math.min(this.#cursor, MAX_MOMENTS / 2));
      this.#moments.splice(0, passed);
      this.#cursor -= passed;
    }
    for (const moment of moments) this.#moments.push(moment);
    const passed = new Promise<void>((resolve) => this.#holds.set(last, resolve));
    this.#advance();
    return passed;
  }

  /** Takes a whole recording, and stands at one moment of it. */
  load(moments: readonly Moment[], start: Moment): void {
    for (const moment of moments) this.#moments.push(moment);
    this.#state = "complete";
    this.#stop(this.#moments.indexOf(start), start.trouble ? "exception" : "entry");
  }

  /** Says that no more moments will come. */
  complete(): void {
    if (this.#state === "open") this.#state = "complete";
    this.#advance();
  }

  close(): void {
    this.#state = "closed";
    for (const release of this.#holds.values()) release();
    this.#holds.clear();
  }

  continue(): void {
    this.#forwards(() => undefined);
  }

  stepOver(): void {
    this.#forwards(({ check }) => (check ? undefined : "step"));
  }

  stepInto(): void {
    this.#forwards(() => "step");
  }

  /** From a check to the next call, and from a call to the next turn. */
  stepOut(): void {
    const from = this.current;
    if (!from || from.check) return this.stepOver();
    this.#forwards((moment) => (moment.check || turnOf(moment) === turnOf(from) ? undefined : "step"));
  }

  pause(): void {
    if (this.#goal) this.#forwards(() => "pause");
  }

  /** To the check before, or from the start of a call to the start of the one before. */
  stepBack(): void {
    const byCheck = this.current?.check !== undefined;
    this.#backwards(({ check }) => (byCheck || !check ? "step" : undefined));
  }

  reverseContinue(): void {
    this.#backwards(() => undefined);
  }

  #forwards(goal: Goal): void {
    this.#goal = goal;
    this.#advance();
  }

  #advance(): void {
    while (this.#goal && this.#state !== "closed") {
      const passed = this.#moments[this.#cursor];
      if (passed) {
        this.#holds.get(passed)?.();
        this.#holds.delete(passed);
      }
      const next = this.#moments[this.#cursor + 1];
      if (!next) return this.#state === "complete" ? this.#end() : undefined;
      const reason = this.#listener.stopsAt(next) ?? this.#goal(next);
      if (reason) this.#stop(this.#cursor + 1, reason);
      else this.#cursor++;
    }
  }

  #backwards(goal: Goal): void {
    if (!this.current) return;
    for (let index = this.#cursor - 1; index >= 0; index--) {
      const moment = this.#moments[index]!;
      const reason = this.#listener.stopsAt(moment) ?? goal(moment);
      if (reason) return this.#stop(index, reason);
    }
    this.#stop(0, "entry");
  }

  #stop(index: number, reason: StopReason): void {
    this.#cursor = index;
    this.#goal = undefined;
    this.#listener.stopped(reason, this.#moments[index]!);
  }

  #end(): void {
    this.close();
    this.#listener.ended();
  }
}

function turnOf({ scripted, record }: Moment): string {
  return scripted ? `line ${scripted.turnAt.line}` : `${record?.conversation.id} ${record?.turnId}`;
}
