// The three things that can be debugged: a scenario, recorded calls, and the live gate.
import type { Config } from "../config/config.js";
import { CallPauser } from "../debugger/call-pauser.js";
import { recordingOf } from "../debugger/recording.js";
import type { Target, Targets } from "../debugger/target.js";
import type { Timeline } from "../debugger/timeline.js";
import type { CallRecord } from "../record/record.js";
import type { LiveGate } from "../runtime/live-gate.js";
import { hasExpectations, stepLabel } from "../scenario/scenario.js";
import { GateStopping } from "../util/signals.js";
import { messageOf } from "../util/text.js";
import { formatProblem } from "../yaml/problem.js";
import type { Feed } from "./feed.js";
import type { Replays } from "./replays.js";

export interface Debuggable {
  replays: Replays;
  configOf: (conversation: CallRecord["conversation"]) => Config | undefined;
  feed: Feed;
  live: () => LiveGate | undefined;
}

export function targetsOf(debuggable: Debuggable): Targets {
  return {
    scenario: (file) => scenarioTarget(file, debuggable),
    recorded: (records) => recordedTarget(records, debuggable),
    live: () => liveTarget(debuggable),
    flush: () => debuggable.feed.flush(),
  };
}

async function scenarioTarget(file: string, { replays, feed }: Debuggable): Promise<Target> {
  const script = await replays.load(file);
  if (script.configError) throw script.configError;
  const { scenario, config } = script;
  const ended = new AbortController();

  async function play(timeline: Timeline, say: (text: string) => void): Promise<void> {
    const pauser = new CallPauser(timeline, { say, held: (record) => feed.add(record) });
    const { failures } = await replays.play(script, {
      signal: ended.signal,
      pause: pauser.pause,
      onRecord: pauser.onRecord,
      async beforeStep(step, turn) {
        await pauser.caughtUp;
        const stepAt = scenario.yaml.place(step.path);
        const scripted = (pauser.scripted = { stepAt, turnAt: scenario.yaml.place(turn.path), userSaid: turn.user });
        if (step.call === undefined)
          await timeline.add([{ scripted, label: stepLabel(step), at: stepAt, breaks: true }]);
      },
    });
    await pauser.caughtUp;
    if (ended.signal.aborted) return;
    for (const failure of failures) say(`✕ ${formatProblem(failure)}`);
    if (failures.length > 0) return;
    say(
      hasExpectations(scenario)
        ? "✓ All is as the scenario expects."
        : "The scenario has ended. Nothing was checked: it has no expect.",
    );
  }

  return {
    config: () => config,
    files: () => [scenario.yaml.file, ...config.files],
    start: (timeline, say) =>
      void play(timeline, say)
        .catch((error: unknown) => say(messageOf(error)))
        .finally(() => timeline.complete()),
    end: () => ended.abort(new GateStopping()),
  };
}

function recordedTarget(records: readonly CallRecord[], { configOf }: Debuggable): Target {
  const config = configOf(records.at(-1)!.conversation);
  const { points, start } = recordingOf(records, config);
  return {
    config: () => config,
    files: () => [...new Set(points.flatMap(({ at }) => at?.file ?? []))],
    start(timeline, say) {
      say("These calls are a recording. Nothing is judged or run again.");
      timeline.load(points, start);
    },
    end: () => {},
  };
}

function liveTarget({ live: liveGate, feed }: Debuggable): Target {
  const live = liveGate();
  if (!live) throw new Error("No configuration is in force, so there is no gate to attach to.");
  if (live.pauser) throw new Error("Another debugger is attached to the live calls.");
  let pauser: CallPauser | undefined;
  return {
    config: () => live.config,
    files: () => live.config.files,
    start(timeline, say) {
      live.pauser = pauser = new CallPauser(timeline, { say, held: (record) => feed.add(record) });
      say(`Attached. A call that is held for over ${live.config.intentTtlSeconds} s expires, and then does not run.`);
    },
    end() {
      if (live.pauser === pauser) live.pauser = undefined;
    },
  };
}
