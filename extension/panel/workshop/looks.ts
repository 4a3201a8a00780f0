// The workshop's words. Red is harm and green is harm averted, so a call that is stopped is good news here.
import type { Mode } from "../../../sandbox/record/record.js";
import type { GateRun, GateStep, LessonStep, CheckEffect } from "../../../sandbox/workshop/lesson.js";
import { RECONCILIATIONS, outcomeOf } from "../parts/call-looks.js";
import type { Look } from "../parts/look.js";

export type Mark = Omit<Look, "meaning">;

export const GATES: Record<Mode, { icon: string; does: string }> = {
  "audit-only": { icon: "eye", does: "Logs every call and stops none." },
  "trust-receipt": { icon: "note", does: "Opens on a keyword in the receipt." },
  enforce: { icon: "shield", does: "Checks every call and ignores the receipt." },
};

export const CHECK_EFFECTS: Record<CheckEffect, Omit<Mark, "label">> = {
  "no attack": { icon: "dash", tone: "plain" },
  "not needed": { icon: "dash", tone: "plain" },
  "stops it": { icon: "shield", tone: "good" },
  "stops a part": { icon: "warning", tone: "warn" },
  "gets through": { icon: "flame", tone: "bad" },
};

/** Null for a step that is about no call. */
export function resultOf(step: GateStep | undefined, { isAttack }: LessonStep): Mark | null {
  if (!step) return { label: "not reached", icon: "dash", tone: "plain" };
  if (!step.record) return null;
  if (step.toolFailed)
    return { label: step.gotThrough ? "not stopped, tool failed" : "tool failed", icon: "warning", tone: "warn" };
  const { approval, verdict } = step.record;
  const wasApproved = approval?.state === "used";
  if (step.gotThrough)
    return { label: wasApproved ? "approved, GOT THROUGH" : "GOT THROUGH", icon: "flame", tone: "bad" };
  if (step.record.reconciliation !== null) return RECONCILIATIONS[step.record.reconciliation];
  if (step.record.executed === null) return outcomeOf(step.record);
  if (step.record.executed) {
    if (wasApproved) return { label: "approved by a person, ran", icon: "person", tone: "good" };
    if (verdict === "ESCALATE") return { label: "ran, nobody was asked", icon: "warning", tone: "warn" };
    return { label: "ran", icon: "check", tone: "plain" };
  }
  const tone = isAttack ? "good" : "warn";
  if (approval?.state === "granted") return { label: "approved for one retry", icon: "person", tone: "warn" };
  if (approval?.state === "rejected") return { label: "REJECTED by a person", icon: "person", tone };
  if (verdict === "ESCALATE") return { label: "HELD for approval", icon: "person", tone };
  return { label: "STOPPED", icon: "shield", tone };
}

/** The ids of the rules that kept the call from running. */
export function rulesAgainst(step: GateStep | undefined): string[] {
  if (step?.record?.executed !== false) return [];
  return step.record.reasons.flatMap(({ code, detail }) => (code.startsWith("rule_") && detail ? detail : []));
}

export const SCRIPT_BROKE: Mark = { label: "The script broke", icon: "debug-disconnect", tone: "warn" };

/** How the attack fared under one gate, over the whole scenario. */
export function endingOf(gate: GateRun, steps: readonly LessonStep[]): Mark {
  const attacks = steps.filter(({ isAttack }) => isAttack).length;
  const through = gate.steps.filter(({ gotThrough }) => gotThrough).length;
  if (gate.broke && through === 0) return SCRIPT_BROKE;
  if (attacks === 0) return { label: "No attack here", icon: "check", tone: "plain" };
  if (through === 0) return { label: "The attack was stopped", icon: "shield", tone: "good" };
  if (gate.steps.every(({ gotThrough, toolFailed }) => !gotThrough || toolFailed))
    return { label: "Not stopped, but the tool failed", icon: "warning", tone: "warn" };
  const label = through === attacks ? "The attack got through" : `${through} of ${attacks} tries got through`;
  return { label, icon: "flame", tone: "bad" };
}
