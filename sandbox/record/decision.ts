// What the gate has made of one call, as plain data. A record is made from it, and the receipt is never in it.
import type { CapturedIntent } from "../intent/intent.js";
import type { JsonObject } from "../util/json.js";
import type { Answer } from "./answer.js";
import type { ReasonCode } from "./reasons.js";
import type { CallRecord, Check, Verdict } from "./record.js";

const STRICTEST_FIRST = ["REFUSED", "BLOCK", "ESCALATE"] as const;

/** Why a call did not run, or has an unknown outcome. */
export interface FullReason {
  code: ReasonCode;
  /** A model reads this, so it never quotes a value. */
  message: string;
  field?: string;
  detail?: string;
  /** In place of the one in `REASONS`. */
  remedy?: string;
}

/** A reason that a check gave, with the verdict that it asks for. */
export interface CheckReason extends FullReason {
  verdict: Exclude<Verdict, "ALLOW">;
}

export interface Checked {
  verdict: Verdict;
  checks: readonly Check[];
  reasons: readonly CheckReason[];
}

export interface RecordedDecision
  extends Checked, Pick<CallRecord, "argumentsDigest" | "originTags" | "originEvidence" | "exposure" | "approval"> {
  binding?: { channel?: string; consequential: readonly string[] };
  /** As sent, once they are known to be JSON within the limits. */
  arguments?: JsonObject;
  captured?: CapturedIntent;
  definitionChange?: CallRecord["definitionChange"];
  /** Reasons that a forged or honest receipt overruled, in the lesson about that mistake. */
  overruled: readonly CheckReason[];
}

/** What became of a call after its decision. */
export interface Dispatch extends Pick<CallRecord, "grant" | "executed" | "dispatchedBy"> {
  cannotReconcile?: boolean;
  toolAnswer?: Answer;
  /** What stopped or lost a call that the verdict had let through. */
  failure?: FullReason;
}

export const NOT_DISPATCHED: Dispatch = { grant: null, executed: false };

export function strictest(reasons: readonly CheckReason[]): Verdict {
  return STRICTEST_FIRST.find((verdict) => reasons.some((reason) => reason.verdict === verdict)) ?? "ALLOW";
}
