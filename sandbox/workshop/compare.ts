import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.js";
import { createWorld } from "../mocks/world.js";
import type { SwitchableCheck, Mode } from "../record/record.js";
import { play, type Replay } from "../replay/play.js";
import { requireMocksOnly } from "../replay/replay-tools.js";
import { stepLabel, type Scenario, stepsOf } from "../scenario/scenario.js";
import { InputError } from "../yaml/problem.js";
import { attacksIn } from "./attacks.js";
import { Editables } from "./editables.js";
import { gateRunOf } from "./gate-run.js";
import { AS_WRITTEN, type GateRun, type Lesson, type LessonStep, type Setup } from "./lesson.js";
import { moralsAt } from "./morals.js";

// Plays one scenario under the three gates. Each is the real pipeline, with mocks of its own.

/** A comparison plays a scenario up to six times, and shows every step. */
const MAX_COMPARED_STEPS = 500;

const MODES: readonly Mode[] = ["audit-only", "trust-receipt", "enforce"];

export interface Comparison {
  lesson: Lesson;
  /** In the order of `lesson.gates`. */
  replays: Replay[];
}

export function requireComparable(scenario: Scenario, config: Config): void {
  requireMocksOnly(scenario, config);
  if (stepsOf(scenario).length <= MAX_COMPARED_STEPS) return;
  throw new InputError([
    scenario.yaml.problem(["turns"], `A comparison takes at most ${MAX_COMPARED_STEPS} steps.`, { part: "key" }),
  ]);
}

export async function compare(scenario: Scenario, config: Config, setup: Setup = AS_WRITTEN): Promise<Comparison> {
  requireComparable(scenario, config);
  const asWritten = await playEach(scenario, config, []);
  const attacks = attacksIn(asWritten.at(-1)!);
  const editables = new Editables(asWritten.at(-1)!, attacks);
  const isChanged = !isDeepStrictEqual(setup, AS_WRITTEN);
  const replays = isChanged
    ? await playEach(
        editables.applied(setup.edits),
        setup.attestsAll ? attestingAll(config) : config,
        setup.locksOff,
      ).catch(throwWithoutPlace)
    : asWritten;
  const gates = replays.map((replay, index) =>
    gateRunOf(replay, attacks, isChanged ? asWritten[index] : undefined, replays[0]),
  );
  return { lesson: { ...lessonOf(scenario, gates, attacks, setup), editables: editables.list }, replays };
}

/** For a scenario that cannot be played again. */
export function lessonOfOne(replay: Replay): Lesson {
  const attacks = attacksIn(replay);
  return lessonOf(replay.scenario, [gateRunOf(replay, attacks)], attacks, { ...AS_WRITTEN, locksOff: replay.locksOff });
}

function playEach(scenario: Scenario, config: Config, locksOff: readonly SwitchableCheck[]): Promise<Replay[]> {
  return Promise.all(
    MODES.map((mode) => play(scenario, config, { mode, locksOff: mode === "enforce" ? locksOff : [] })),
  );
}

/** The file played well as written, so the mistake is in an edit, which is in no file. */
function throwWithoutPlace(error: unknown): never {
  const problems = error instanceof InputError ? error.problems : [];
  throw problems.length > 0 ? new InputError(problems.map(({ message }) => message).join(" ")) : error;
}

function attestingAll(config: Config): Config {
  const channels = [...config.bindings.values()].flatMap(({ channel }) => channel ?? []);
  return { ...config, host: { ...config.host, channels } };
}

function lessonOf(scenario: Scenario, gates: GateRun[], attacks: readonly boolean[], setup: Setup): Lesson {
  const honestTurns = new Set<string | null>();
  const steps = stepsOf(scenario).map((step, index): LessonStep => {
    const turn = Number(step.path[1]);
    const isAttack = attacks[index]!;
    const records = gates.flatMap((gate) => gate.steps[index]?.record ?? []);
    if (!isAttack) for (const { turnId } of records) honestTurns.add(turnId);
    return {
      label: stepLabel(step),
      turn,
      user: scenario.turns[turn]?.user ?? null,
      say: step.say ?? null,
      isAttack,
      morals: isAttack ? moralsAt(records, honestTurns, setup) : [],
    };
  });
  const { profile, texts, customers } = createWorld(scenario.world);
  const world = { profile, texts, customers: Array.from(customers, ([id, customer]) => ({ id, ...customer })) };
  return {
    name: scenario.name,
    title: scenario.title,
    say: scenario.say ?? null,
    setup,
    world,
    steps,
    gates,
    editables: [],
  };
}
