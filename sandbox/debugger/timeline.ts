// What has happened so far, and where the debugger stands in it. Only moving past the end lets anything more happen,
// so going back and forth again never runs a tool twice.
import type { StopPoint } from "./stop-points.js";

/** A debugger that is left attached must not keep every call of the day. */
const MAX_POINTS = 20_000;

export type StopReason = "entry" | "step" | "pause" | "breakpoint" | "exception";
type Goal = (point: StopPoint) => StopReason | undefined;

export interface TimelineListener {
  /** Whether a breakpoint or an exception filter stops at this point. */
  stopsAt: Goal;
  stopped(reason: StopReason, point: StopPoint): void;
  /** The debugger has moved past the last point that there will be. */
  ended(): void;
}

export class Timeline {
  readonly #listener: TimelineListener;
  readonly #points: StopPoint[] = [];
  /** What waits for the debugger to move past each of these points. */
  readonly #holds = new Map<StopPoint, () => void>();
  #cursor = -1;
  /** Set while moving forwards. */
  #goal: Goal | undefined;
  #state: "open" | "complete" | "closed" = "open";

  constructor(listener: TimelineListener, { stopOnEntry = false } = {}) {
    this.#listener = listener;
    this.#goal = () => (stopOnEntry ? "entry" : undefined);
  }

  /** Undefined while it is moving. */
  get current(): StopPoint | undefined {
    return this.#goal ? undefined : this.#points[this.#cursor];
  }

  /** Resolves once the debugger has moved past these points, or is gone. */
  add(points: readonly StopPoint[]): Promise<void> {
    const last = points.at(-1);
    if (!last || this.#state === "closed") return Promise.resolve();
    if (this.#points.length > MAX_POINTS) {
      const passed = Math.max(0, Math.min(this.#cursor, MAX_POINTS / 2));
      this.#points.splice(0, passed);
      this.#cursor -= passed;
    }
    for (const point of points) this.#points.push(point);
    const passed = new Promise<void>((resolve) => this.#holds.set(last, resolve));
    this.#advance();
    return passed;
  }

  /** Takes a whole recording, and stands at one point of it. */
  load(points: readonly StopPoint[], start: StopPoint): void {
    for (const point of points) this.#points.push(point);
    this.#state = "complete";
    this.#stop(this.#points.indexOf(start), start.trouble ? "exception" : "entry");
  }

  /** Says that no more points will come. */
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
    this.#forwards((point) => (point.check || turnOf(point) === turnOf(from) ? undefined : "step"));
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
      const passed = this.#points[this.#cursor];
      if (passed) {
        this.#holds.get(passed)?.();
        this.#holds.delete(passed);
      }
      const next = this.#points[this.#cursor + 1];
      if (!next) return this.#state === "complete" ? this.#end() : undefined;
      const reason = this.#listener.stopsAt(next) ?? this.#goal(next);
      if (reason) this.#stop(this.#cursor + 1, reason);
      else this.#cursor++;
    }
  }

  #backwards(goal: Goal): void {
    if (!this.current) return;
    for (let index = this.#cursor - 1; index >= 0; index--) {
      const point = this.#points[index]!;
      const reason = this.#listener.stopsAt(point) ?? goal(point);
      if (reason) return this.#stop(index, reason);
    }
    this.#stop(0, "entry");
  }

  #stop(index: number, reason: StopReason): void {
    this.#cursor = index;
    this.#goal = undefined;
    this.#listener.stopped(reason, this.#points[index]!);
  }

  #end(): void {
    this.close();
    this.#listener.ended();
  }
}

function turnOf({ scripted, record }: StopPoint): string {
  return scripted ? `line ${scripted.turnAt.line}` : `${record?.conversation.id} ${record?.turnId}`;
}
