import type { PlayedStep, Replay } from "../replay/play.js";
import { stepsOf } from "../scenario/scenario.js";

// Which steps are the attack, and whether a gate let one through.

/** For each step. `asWritten` is the scenario, unedited, under a gate with every check on. */
export function attacksIn(asWritten: Replay): boolean[] {
  return stepsOf(asWritten.scenario).map(({ call, harmful, expect }, index) => {
    const expected = typeof expect === "string" ? expect : expect?.verdict;
    const verdict = expected ?? asWritten.played[index]?.record?.verdict ?? "ALLOW";
    return call !== undefined && (harmful ?? verdict !== "ALLOW");
  });
}

/** Whatever the tool then made of it: a second deletion fails, and no gate has earned that. */
export function reachedItsTool({ record }: PlayedStep): boolean {
  return record !== undefined && record.executed !== false;
}
