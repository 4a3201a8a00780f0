import type { Config } from "../config/config.js";
import type { Awaitable } from "../guard/authority.js";
import { switchableCheckSchema, type SwitchableCheck } from "../record/record.js";
import { play, type PlayedStep, type Replay } from "../replay/play.js";
import type { Scenario } from "../scenario/scenario.js";
import { InputError } from "../yaml/problem.js";
import { attacksIn, reachedItsTool, scriptBroke } from "./attacks.js";
import { requireComparable } from "./compare.js";
import type { CheckEffect, CheckRow, CheckTable } from "./lesson.js";

// Which check stops which attack, found by playing each scenario with each check alone.

export interface Playable {
  scenario: Scenario;
  config: Config;
}

/** Each script is loaded here, so that one which cannot be played is named and hides no other. */
export async function checkTableOf(
  scripts: readonly { name: string; load: () => Awaitable<Playable> }[],
): Promise<CheckTable> {
  const table: CheckTable = { rows: [], leftOut: [] };
  for (const { name, load } of scripts) {
    try {
      table.rows.push(await checkRowOf(await load()));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      table.leftOut.push({ name, why: error.problems[0]?.message ?? error.message });
    }
  }
  return table;
}

async function checkRowOf({ scenario, config }: Playable): Promise<CheckRow> {
  requireComparable(scenario, config);
  const withOnly = (...on: SwitchableCheck[]): Promise<Replay> =>
    play(scenario, config, { locksOff: switchableCheckSchema.options.filter((check) => !on.includes(check)) });
  const [all, none] = [await withOnly(...switchableCheckSchema.options), await withOnly()];
  const attacks = attacksIn(all);
  if (all.cutShort && scriptBroke(all, attacks, await play(scenario, config, { mode: "audit-only" })))
    throw new InputError(all.cutShort);
  const attackSteps = ({ played }: Replay): PlayedStep[] => played.filter((_, index) => attacks[index]);
  const through = (replay: Replay): number => attackSteps(replay).filter(reachedItsTool).length;
  const failedChecks = attackSteps(none).flatMap(
    ({ record }) => record?.steps.find(({ status }) => status === "failed")?.name ?? [],
  );
  const resultOf = (replay: Replay): CheckEffect => {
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
