import type { GateOptions } from "../gate/gate.js";
import type { CallRecord } from "../record/record.js";
import { GateStopping } from "../util/signals.js";
import { type Scripted, beforeDispatch, closingPoints, decidedAlike, decidingPoints } from "./stop-points.js";
import type { Timeline } from "./timeline.js";

const HELD = "Paused in the debugger. Nothing has run yet.";

export interface PauserListener {
  /** A call that is held is in no log yet, and the panel has to show it all the same. */
  held(record: CallRecord): void;
  say(text: string): void;
}

/** Feeds a gate's calls to a timeline, and holds each that could run until the debugger has moved past its checks. */
export class CallPauser {
  readonly #timeline: Timeline;
  readonly #listener: PauserListener;
  /** For each call that is under way: its record as it was held, whose checks are on the timeline already. */
  readonly #underWay = new Map<string, CallRecord | null>();
  #caughtUp: Promise<void> = Promise.resolve();
  /** The step that a replay is playing. */
  scripted: Scripted | undefined;

  constructor(timeline: Timeline, listener: PauserListener) {
    this.#timeline = timeline;
    this.#listener = listener;
  }

  /** Resolves once the debugger has moved past the end of the latest call. */
  get caughtUp(): Promise<void> {
    return this.#caughtUp;
  }

  readonly pause: NonNullable<GateOptions["pause"]> = async (judged, signal) => {
    const record = { ...judged(), summary: HELD };
    // A call that cannot run need not wait, and its finished record has the denial to show.
    const couldRun = !record.enforced || record.verdict === "ALLOW" || record.verdict === "ESCALATE";
    this.#underWay.set(record.id, couldRun ? record : null);
    if (!couldRun) return;

    this.#listener.held(record);
    const isLive = record.conversation.kind === "live";
    const points = [...decidingPoints(record, this.scripted), ...(isLive ? [beforeDispatch(record)] : [])];
    await new Promise<void>((resolve) => {
      const goOn = (): void => {
        signal?.removeEventListener("abort", goOn);
        resolve();
      };
      signal?.addEventListener("abort", goOn);
      if (signal?.aborted) goOn();
      void this.#timeline.add(points).then(goOn);
    });
    if (!isLive || !signal?.aborted) return;
    const cause =
      signal.reason instanceof GateStopping ? "The gate was stopped while it held" : "The client gave up on";
    this.#listener.say(`${cause} ${record.tool}, so that call never runs.`);
  };

  readonly onRecord = (record: CallRecord): void => {
    const held = this.#underWay.get(record.id);
    if (held === undefined || record.pending) return;
    this.#underWay.delete(record.id);
    const { scripted } = this;
    // A held call is decided again, perhaps under a configuration that was saved meanwhile.
    const isShown = held !== null && decidedAlike(held, record);
    this.#caughtUp = this.#timeline.add([
      ...(isShown ? [] : decidingPoints(record, scripted)),
      ...closingPoints(record, scripted),
    ]);
  };
}
