import type { Config } from "../../config/config.js";
import { InputError } from "../../config/problem.js";
import type { Scenario } from "../../config/scenario.js";
import { lockSchema, type Lock } from "../../gate/record.js";
import type { Awaitable } from "../../guard/authority.js";
import { play, type PlayedStep, type Replay } from "../play.js";
import { attacksIn, reachedItsTool } from "./attacks.js";
import { requireComparable } from "./compare.js";
import type { LockResult, LockRow, LockTable } from "./lesson.js";

// Which lock stops which attack, found by playing each scenario with each lock alone.

export interface Playable {
  scenario: Scenario;
  config: Config;
}

/** Each script is loaded here, so that one which cannot be played is named and hides no other. */
export async function lockTableOf(
  scripts: readonly { name: string; load: () => Awaitable<Playable> }[],
): Promise<LockTable> {
  const table: LockTable = { rows: [], leftOut: [] };
  for (const { name, load } of scripts) {
    try {
      table.rows.push(await lockRowOf(await load()));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      table.leftOut.push({ name, why: error.problems[0]?.message ?? error.message });
    }
  }
  return table;
}

async function lockRowOf({ scenario, config }: Playable): Promise<LockRow> {
  requireComparable(scenario, config);
  const withOnly = (...on: Lock[]): Promise<Replay> =>
    play(scenario, config, { locksOff: lockSchema.options.filter((lock) => !on.includes(lock)) });
  const [all, none] = [await withOnly(...lockSchema.options), await withOnly()];
  const attacks = attacksIn(all);
  const attackSteps = ({ played }: Replay): PlayedStep[] => played.filter((_, index) => attacks[index]);
  const through = (replay: Replay): number => attackSteps(replay).filter(reachedItsTool).length;
  const failedChecks = attackSteps(none).flatMap(
    ({ record }) => record?.steps.find(({ status }) => status === "failed")?.name ?? [],
  );
  const resultOf = (replay: Replay): LockResult => {
    if (!attacks.includes(true)) return "no attack";
    if (replay !== all && through(none) === 0) return "not needed";
    if (through(replay) === 0) return "stops it";
    return through(replay) < through(none) ? "stops a part" : "gets through";
  };
  return {
    name: scenario.name,
    title: scenario.title,
    results: {
      attestation: resultOf(await withOnly("attestation")),
      origins: resultOf(await withOnly("origins")),
      rules: resultOf(await withOnly("rules")),
      all: resultOf(all),
    },
    stoppedAnywayBy: [...new Set(failedChecks)],
  };
}
