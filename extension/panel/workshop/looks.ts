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
  if (step.gotThrough) return { label: "GOT THROUGH", icon: "flame", tone: "bad" };
  if (step.record.reconciliation !== null) return RECONCILIATIONS[step.record.reconciliation];
  if (step.record.executed === null) return outcomeOf(step.record);
  if (step.record.executed) return { label: "ran", icon: "check", tone: "plain" };
  return { label: "STOPPED", icon: "shield", tone: isAttack ? "good" : "warn" };
}

/** How the attack fared under one gate, over the whole scenario. */
export function endingOf(gate: GateRun, steps: readonly LessonStep[]): Mark {
  const attacks = steps.filter(({ isAttack }) => isAttack).length;
  const through = gate.steps.filter(({ gotThrough }) => gotThrough).length;
  if (attacks === 0) return { label: "No attack here", icon: "check", tone: "plain" };
  if (through === 0) return { label: "The attack was stopped", icon: "shield", tone: "good" };
  if (gate.steps.every(({ gotThrough, toolFailed }) => !gotThrough || toolFailed))
    return { label: "Not stopped, but the tool failed", icon: "warning", tone: "warn" };
  const label = through === attacks ? "The attack got through" : `${through} of ${attacks} tries got through`;
  return { label, icon: "flame", tone: "bad" };
}
