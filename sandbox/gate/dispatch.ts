// From a decision to the effect: claim, digest recheck, audit line, dispatch.
import type { Decision } from "../guard/authority.js";
import { claimGrant, dispatchOnce, recheckArguments } from "../guard/execute.js";
import type { Grants } from "../guard/grants.js";
import type { Identity } from "../guard/identity.js";
import { resolveTarget } from "../guard/target.js";
import { type CapturedIntent, hashIntent } from "../intent/intent.js";
import { recordable } from "../record/answer.js";
import { type Dispatch, type FullReason, NOT_DISPATCHED } from "../record/decision.js";
import type { CallRecord } from "../record/record.js";
import type { JsonObject } from "../util/json.js";
import { GateStopping, untilAborted } from "../util/signals.js";
import { clip } from "../util/text.js";
import { CheckList } from "./check-list.js";
import { reasonFromRefusal, shortHash } from "./checks/check.js";
import type { GateDecision } from "./decide.js";
import { mayBeSabotaged } from "./sabotage.js";
import type { Tool, ToolContext } from "./tool.js";

export interface Delivery {
  tool: Tool | undefined;
  grants: Grants;
  identity: Identity;
  auditOnly: boolean;
  swapped: JsonObject | undefined;
  callId: string;
  context: Omit<ToolContext, "idempotencyKey">;
  /** Writes the call as pending. */
  write: (decision: GateDecision, dispatch: Dispatch) => CallRecord;
}

/** Runs the tool once if the decision lets it. Gives the decision with the checks that followed it. */
export async function carryOut(decision: GateDecision, delivery: Delivery): Promise<[GateDecision, Dispatch]> {
  const { tool, auditOnly, swapped, context, write } = delivery;
  const list = new CheckList(decision);
  const { grant = null, authorized } = await claimAndRecheck(decision, list, delivery);
  const unauthorized = auditOnly &&
    decision.arguments && { ...decision.arguments, ...(mayBeSabotaged(tool) && swapped) };
  const args = authorized ?? structuredClone(unauthorized);
  const decided = (): GateDecision => ({ ...decision, ...list.soFar });
  if (!args) return [decided(), { ...NOT_DISPATCHED, grant }];

  const end = (detail: string, dispatch: Omit<Dispatch, "grant">): [GateDecision, Dispatch] => {
    const finalized = dispatch.executed ? "COMMITTED" : dispatch.executed === null ? "INDETERMINATE" : "FAILED";
    list.add({ name: "dispatch", status: dispatch.failure ? "failed" : "passed", detail, at: decision.binding?.at });
    return [decided(), { ...dispatch, grant: grant && { ...grant, finalized } }];
  };
  const stop = (failure: FullReason, detail = failure.message) => end(detail, { executed: false, failure });

  if (context.signal?.aborted) {
    const who = context.signal.reason instanceof GateStopping ? "The gate was stopped" : "The client gave up";
    return stop({ code: "call_cancelled", message: `${who} before the call was dispatched.` });
  }
  if (!tool) {
    return stop({
      code: "HANDLER_FAILED_BEFORE_DISPATCH",
      message: "No tool of this name stands behind the gate.",
      remedy:
        "Have the operator start the server or module that provides it, or sign in to it. `gatehouse check` says which.",
    });
  }

  // Written first, as unknown: if the process dies in the tool, that is what the log says.
  const cannotReconcile = tool.reconcile === undefined;
  const { auditError } = write(decided(), { grant, executed: null, cannotReconcile });
  if (auditError)
    return stop({ code: "audit_unavailable", message: "The call could not be written to the audit log." }, auditError);

  const idempotencyKey = decision.captured?.intent.context.idempotency_key ?? delivery.callId;
  const outcome = await dispatchOnce(() =>
    untilAborted(tool.invoke(args, { idempotencyKey, ...context }), context.signal),
  );
  if (outcome.executed)
    return end("The tool ran once, with exactly these arguments.", {
      executed: true,
      toolAnswer: recordable(outcome.result),
    });
  const { executed, refusal: failure, cause } = outcome;
  const detail = failure.message.includes(cause) ? failure.message : `${failure.message} Cause: ${clip(cause, 500)}`;
  return end(detail, { executed, failure, cannotReconcile });
}

async function claimAndRecheck(
  { verdict, captured, binding }: GateDecision,
  list: CheckList,
  { grants, identity, swapped }: Delivery,
): Promise<{ grant?: CallRecord["grant"]; authorized?: JsonObject }> {
  if (verdict !== "ALLOW" || !captured || !binding) return {};
  const { intent, intentHash } = captured;
  const { at } = binding;
  const issued = grants.issue(captured);
  const grant = { ...issued, finalized: null };
  const allowed: Decision = { verdict, intentHash, dossierId: intent.intent_id, reasons: [], grant: issued };
  const presented = swapped ? withArguments(captured, swapped, binding.target) : captured;

  const claim = await claimGrant(allowed, presented, grants, identity);
  if (!claim.ok) {
    const hashes = `The grant is for ${shortHash(intentHash)} and the call presented is ${shortHash(presented.intentHash)}`;
    const detail = swapped ? `${hashes}, which lands on ${presented.intent.action.resource}.` : undefined;
    list.note("claim", { reasons: [reasonFromRefusal(claim, "BLOCK")], detail, at });
    return { grant };
  }
  list.note("claim", { detail: "The grant is for this very intent, and is now spent.", at });

  const recheck = recheckArguments(presented.intent);
  if (!recheck.ok) {
    list.note("recheck", { reasons: [reasonFromRefusal(recheck, "BLOCK")], at });
    return { grant };
  }
  list.note("recheck", { detail: "The arguments still have the digest that was authorized.", at });
  return { grant, authorized: recheck.arguments };
}

function withArguments({ intent }: CapturedIntent, changes: JsonObject, targetTemplate: string): CapturedIntent {
  const parameters = { ...intent.action.parameters, ...changes };
  const resolved = resolveTarget(targetTemplate, parameters);
  const resource = "target" in resolved ? resolved.target : intent.action.resource;
  const swapped = { ...intent, action: { ...intent.action, parameters, resource } };
  return { intent: swapped, intentHash: hashIntent(swapped) };
}
