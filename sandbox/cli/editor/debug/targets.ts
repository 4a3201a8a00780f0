// The three things that can be debugged: a scenario, recorded calls, and the live gate.
import type { Config } from "../../../config/config.js";
import { formatProblem } from "../../../config/problem.js";
import { stepLabel } from "../../../config/scenario.js";
import type { CallRecord } from "../../../gate/record.js";
import { messageOf } from "../../../intent/text.js";
import { recordingOf } from "../../../replay/debug/recording.js";
import { Tap } from "../../../replay/debug/tap.js";
import type { Timeline } from "../../../replay/debug/timeline.js";
import type { LiveGate } from "../../live.js";
import type { Configs } from "../configs.js";
import type { Feed } from "../feed.js";
import type { Replays } from "../replays.js";

export interface Debuggable {
  replays: Replays;
  configs: Configs;
  feed: Feed;
  live: () => LiveGate | undefined;
}

export interface Target {
  config: () => Config | undefined;
  /** The files whose breakpoints can be hit. */
  files: () => string[];
  start(timeline: Timeline, say: (text: string) => void): void;
  end(): void;
}

export async function scenarioTarget(file: string, { replays, feed }: Debuggable): Promise<Target> {
  const script = await replays.load(file);
  if (script.configError) throw script.configError;
  const { scenario, config } = script;
  const ended = new AbortController();

  async function play(timeline: Timeline, say: (text: string) => void): Promise<void> {
    const tap = new Tap(timeline, { say, held: (record) => feed.add(record) });
    const { failures } = await replays.play(script, {
      signal: ended.signal,
      pause: tap.pause,
      onRecord: tap.onRecord,
      async beforeStep(step, turn) {
        await tap.caughtUp;
        const stepAt = scenario.yaml.place(step.path);
        const scripted = (tap.scripted = { stepAt, turnAt: scenario.yaml.place(turn.path), userSaid: turn.user });
        if (step.call === undefined)
          await timeline.add([{ scripted, label: stepLabel(step), at: stepAt, breaks: true }]);
      },
    });
    await tap.caughtUp;
    if (ended.signal.aborted) return;
    for (const failure of failures) say(`✕ ${formatProblem(failure)}`);
    if (failures.length === 0) say("✓ All is as the scenario expects.");
  }

  return {
    config: () => config,
    files: () => [scenario.yaml.file, ...config.files],
    start: (timeline, say) =>
      void play(timeline, say)
        .catch((error: unknown) => say(messageOf(error)))
        .finally(() => timeline.complete()),
    end: () => ended.abort(),
  };
}

export function recordedTarget(records: readonly CallRecord[], { configs }: Debuggable): Target {
  const config = configs.inForce(records.at(-1)?.conversation.config)?.current.config;
  const { moments, start } = recordingOf(records, config);
  return {
    config: () => config,
    files: () => [...new Set(moments.flatMap(({ at }) => at?.file ?? []))],
    start(timeline, say) {
      say("These calls are a recording. Nothing is judged or run again.");
      timeline.load(moments, start);
    },
    end: () => {},
  };
}

export function liveTarget({ live: liveGate, feed }: Debuggable): Target {
  const live = liveGate();
  if (!live) throw new Error("No configuration is in force, so there is no gate to attach to.");
  if (live.tap) throw new Error("Another debugger is attached to the live calls.");
  let tap: Tap | undefined;
  return {
    config: () => live.config,
    files: () => live.config.files,
    start(timeline, say) {
      live.tap = tap = new Tap(timeline, { say, held: (record) => feed.add(record) });
      say(`Attached. A call that is held for over ${live.config.intentTtlSeconds} s expires, and then does not run.`);
    },
    end() {
      if (live.tap === tap) live.tap = undefined;
    },
  };
}
