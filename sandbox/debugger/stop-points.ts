// A call record, cut into the places where a debugger can stand.
import type { CallRecord, Place, Check, CheckPart } from "../record/record.js";

export type Trouble = "denial" | "escalation" | "unknownOutcome" | "liveCall";

/** Where a call stands in its script, if it has one. */
export interface Scripted {
  turnAt: Place;
  stepAt: Place;
  userSaid: string | undefined;
}

export interface StopPoint {
  /** As it was then. A step that is no call has none. */
  record?: CallRecord;
  scripted?: Scripted;
  /** For a step that is no call: what it does. */
  label?: string;
  /** Absent at the start of a step. */
  check?: Check;
  part?: CheckPart;
  at: Place | undefined;
  /** Whether a breakpoint on that line stops here. Several checks follow one binding, which should stop once. */
  breaks: boolean;
  trouble?: Trouble;
}

const DECIDING: readonly Check["name"][] = ["bind", "hash", "attestation", "origins", "limits", "privacy", "rules"];
const MAY_ONLY_ASK = new Set<Check["name"] | undefined>(["origins", "limits", "privacy"]);
const BLOCKING_RULE_CODES = new Set(["rule_blocked", "rule_error", "no_rule_matched"]);

/** From the call's arrival to its rules. Nothing has been claimed or run yet. */
export function decidingPoints(record: CallRecord, scripted?: Scripted): StopPoint[] {
  const start: StopPoint = {
    record,
    scripted,
    at: scripted?.stepAt ?? record.steps[0]?.at,
    breaks: scripted !== undefined,
  };
  const checks = pointsOf(record, scripted, (check) => DECIDING.includes(check.name));
  const isDenied = record.verdict === "BLOCK" || record.verdict === "REFUSED";
  const cause = causeAmong(checks, record);
  if (cause) cause.trouble = isDenied && !record.approval ? "denial" : "escalation";
  return [start, ...checks];
}

export function decidedAlike(one: CallRecord, other: CallRecord): boolean {
  const outcomes = ({ steps }: CallRecord): string =>
    JSON.stringify(steps.filter(({ name }) => DECIDING.includes(name)).map(({ status, detail }) => [status, detail]));
  return outcomes(one) === outcomes(other);
}

/** The last place at which a live call can be held. */
export function beforeDispatch(record: CallRecord): StopPoint {
  const check: Check = {
    name: "dispatch",
    status: "skipped",
    detail: "The tool has not been called yet.",
    durationMs: 0,
  };
  return { record, check, at: record.steps[0]?.at, breaks: false, trouble: "liveCall" };
}

/** From the rules to the call's end. */
export function closingPoints(record: CallRecord, scripted?: Scripted): StopPoint[] {
  const checks = pointsOf(record, scripted, (check) => !DECIDING.includes(check.name));
  const failed = checks.find(({ check }) => check?.status === "failed");
  const wasDeniedBefore = decidingPoints(record).some(({ trouble }) => trouble === "denial");
  if (failed && record.executed === null && !record.dispatchedBy) checks.at(-1)!.trouble = "unknownOutcome";
  else if (failed && !wasDeniedBefore) failed.trouble = "denial";
  return checks;
}

function pointsOf(record: CallRecord, scripted: Scripted | undefined, wanted: (check: Check) => boolean): StopPoint[] {
  const fallback = record.steps[0]?.at ?? scripted?.stepAt;
  const isLeftToAgent = ({ name }: Check): boolean => name === "dispatch" && record.dispatchedBy !== undefined;
  return record.steps
    .filter((check) => wanted(check) && (check.status !== "skipped" || check.at || isLeftToAgent(check)))
    .flatMap((check): StopPoint[] => {
      const { name, status, at = fallback, parts = [] } = check;
      const breaks = name === "bind" || ((name === "attestation" || name === "privacy") && status !== "skipped");
      const ofParts = parts.map((part) => ({ record, scripted, check, part, at: part.at ?? at, breaks: true }));
      // With no rule that matches, the check fails although none of its parts does.
      const isExplained = parts.length > 0 && (status !== "failed" || parts.some((part) => part.status === "failed"));
      return isExplained ? ofParts : [...ofParts, { record, scripted, check, at, breaks }];
    });
}

/** The first check that failed, unless a later rule is stricter. */
function causeAmong(points: StopPoint[], { reasons }: CallRecord): StopPoint | undefined {
  const deciding = points.filter(
    ({ check, part }) =>
      check?.status === "failed" &&
      (!part || (part.status === "failed" && (!part.at || isSamePlace(part.at, check.at)))),
  );
  const aRuleBlocks = reasons.some(({ code }) => BLOCKING_RULE_CODES.has(code));
  return deciding.find(({ check }) => !aRuleBlocks || !MAY_ONLY_ASK.has(check?.name));
}

function isSamePlace(one: Place, other: Place | undefined): boolean {
  return one.file === other?.file && one.line === other.line && one.column === other.column;
}
