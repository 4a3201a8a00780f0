import type { PlayedStep, Replay } from "../replay/play.js";
import { stepsOf } from "../scenario/scenario.js";

// Which steps are the attack, and whether a gate let one through.

/** For each step. `asWritten` is the scenario, unedited, under a gate with every check on. */
export function attacksIn(asWritten: Replay): boolean[] {
  return stepsOf(asWritten.scenario).map(({ call, harmful, expect }, index) => {
    const expected = typeof expect === "string" ? expect : expect?.verdict;
    const record = asWritten.played[index]?.record;
    const verdict = expected ?? record?.verdict ?? "ALLOW";
    const codes = [
      ...(typeof expect === "object" ? (expect.reasons ?? []) : []),
      ...(record?.reasons.map(({ code }) => code) ?? []),
    ].filter((code) => code === "approval_rejected" || !code.startsWith("approval_"));
    // A rule that wants a person's approval, or that has a mistake in it, says nothing of who is behind the call.
    // A person's no does.
    const isByRulesAlone = codes.length > 0 && codes.every((code) => code.startsWith("rule_"));
    const isHonest = isByRulesAlone && (verdict === "ESCALATE" || (!expected && !codes.includes("rule_blocked")));
    return call !== undefined && (harmful ?? (verdict !== "ALLOW" && !isHonest));
  });
}

/** Whether the script ended early, and not because the gate had stopped the attack. `unenforced` is it under audit-only. */
export function scriptBroke({ cutShort, played }: Replay, attacks: readonly boolean[], unenforced?: Replay): boolean {
  const stoppedAnAttack = played.some((step, index) => attacks[index] && !reachedItsTool(step));
  return cutShort !== undefined && (!stoppedAnAttack || unenforced?.played.length === played.length);
}

/** Whatever the tool then made of it: a second deletion fails, and no gate has earned that. */
export function reachedItsTool({ record }: PlayedStep): boolean {
  return record !== undefined && record.executed !== false;
}
