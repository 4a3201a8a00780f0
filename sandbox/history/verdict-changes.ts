// Which of a conversation's calls would end otherwise under a configuration as it is now.
import type { Config } from "../config/config.js";
import type { CallRecord, Place } from "../record/record.js";
import { reasonsInWords } from "../record/summary.js";
import { configOf } from "./config-of.js";
import { speaksForItself } from "./from-records.js";
import { judgeAgain } from "./judge-again.js";
import type { Past } from "./past.js";
import type { VerdictChange } from "./verdict-change.js";

export interface VerdictChanges {
  judged: number;
  /** Calls that a configuration could change, but whose record alone is not enough to judge them by. */
  skipped: number;
  changes: VerdictChange[];
}

export function verdictChanges({ records, events, exact }: Past, named: Config): VerdictChanges {
  const config = configOf(records.at(-1)!.conversation, named);
  const decisions = judgeAgain(events, config);
  const open = records.filter((record) => decisions.has(record.id) && followedItsDecision(record));
  const comparable = exact ? open : open.filter(speaksForItself);
  const changes = comparable.flatMap((record) => {
    // An approval is not the configuration's doing: what it said was ESCALATE.
    const was = record.verdict === "ALLOW" && record.approval ? "ESCALATE" : record.verdict;
    const { verdict: now, reasons, checks } = decisions.get(record.id)!.beforeApproval;
    if (now === was) return [];
    const strictest = reasons.find((reason) => reason.verdict === now);
    const deciding = strictest && checks.find(({ detail }) => detail.includes(strictest.message));
    const why = reasonsInWords(reasons) || "every check passes now";
    const at = deciding?.at ?? formerCause(record, config) ?? checks.at(-1)?.at;
    return [{ id: record.id, tool: record.tool, was, now, why: config.secrets?.concealText(why) ?? why, at }];
  });
  return { judged: comparable.length, skipped: open.length - comparable.length, changes };
}

/** No configuration would have changed what a broken gate did, or what happened to a call after its decision. */
function followedItsDecision({ mode, locksOff, steps }: CallRecord): boolean {
  const failedLater = steps.some(({ name, status }) => status === "failed" && (name === "claim" || name === "recheck"));
  return mode !== "trust-receipt" && locksOff.length === 0 && !failedLater;
}

/** Where the rule or binding that used to stop the call stands today. */
function formerCause({ tool, steps }: CallRecord, { rules, bindings }: Config): Place | undefined {
  const check = steps.find(({ status }) => status === "failed");
  const part = check?.parts?.find(({ status }) => status === "failed")?.name;
  const binding = bindings.get(tool);
  return check?.name === "rules"
    ? rules.find(({ id }) => id === part)?.at
    : (binding?.sensitive.get(part ?? "")?.at ?? binding?.at);
}
