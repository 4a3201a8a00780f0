// From an ALLOW to the effect: claim, digest recheck, audit line, dispatch.
import type { Decision } from "../guard/authority.js";
import { claimGrant, dispatchOnce, recheckArguments } from "../guard/execute.js";
import type { Grants } from "../guard/grants.js";
import { resolveTarget } from "../guard/target.js";
import { type CapturedIntent, hashIntent } from "../intent/intent.js";
import { type Answer, recordable } from "../record/answer.js";
import type { CallRecord } from "../record/record.js";
import type { JsonObject } from "../util/json.js";
import { clip } from "../util/text.js";
import { reasonFromRefusal, shortHash } from "./checks/check.js";
import type { GateDecision } from "./decision.js";
import type { Cause } from "./denial.js";
import type { Policy } from "./policy.js";
import type { Tool, ToolContext } from "./tool.js";

/** The arguments to hand to the tool, or nothing. */
export async function claimAndRecheck(
  decision: GateDecision,
  { grants, policy, swapped }: { grants: Grants; policy: Policy; swapped: JsonObject | undefined },
): Promise<JsonObject | undefined> {
  const { captured, binding } = decision;
  if (decision.verdict !== "ALLOW" || !captured || !binding) return undefined;

  const grant = grants.issue(captured);
  const allowed: Decision = {
    verdict: "ALLOW",
    intentHash: captured.intentHash,
    dossierId: captured.intent.intent_id,
    reasons: [],
    grant,
  };
  const presented = swapped ? withArguments(captured, swapped, binding.target) : captured;
  decision.grant = { id: grant.id, expiresAt: grant.expiresAt, finalized: null };

  const claim = await claimGrant(allowed, presented, grants, policy.identity);
  if (!claim.ok) {
    const hashes = `The grant is for ${shortHash(captured.intentHash)} and the call presented is ${shortHash(presented.intentHash)}`;
    const detail = swapped ? `${hashes}, which lands on ${presented.intent.action.resource}.` : undefined;
    decision.note("claim", { reasons: [reasonFromRefusal(claim, "BLOCK")], detail, at: binding.at });
    return undefined;
  }
  decision.note("claim", { detail: "The grant is for this very intent, and is now spent.", at: binding.at });

  const recheck = recheckArguments(presented.intent);
  if (recheck.ok)
    decision.note("recheck", { detail: "The arguments still have the digest that was authorized.", at: binding.at });
  else decision.note("recheck", { reasons: [reasonFromRefusal(recheck, "BLOCK")], at: binding.at });
  return recheck.ok ? recheck.arguments : undefined;
}

export interface Delivery extends Omit<ToolContext, "idempotencyKey"> {
  tool: Tool | undefined;
  callId: string;
  /** Files the call as pending. */
  report: () => CallRecord;
}

export async function dispatch(
  decision: GateDecision,
  args: JsonObject,
  { tool, callId, meta, signal, onProgress, report }: Delivery,
): Promise<void> {
  const end = (
    finalized: NonNullable<CallRecord["grant"]>["finalized"],
    detail: string,
    dispatchFailure?: Cause,
  ): void => {
    decision.dispatchFailure = dispatchFailure;
    decision.grant &&= { ...decision.grant, finalized };
    decision.addCheck({
      name: "dispatch",
      status: dispatchFailure ? "failed" : "passed",
      detail,
      at: decision.binding?.at,
    });
  };
  const stop = (dispatchFailure: Cause, detail = dispatchFailure.message): void => {
    decision.executed = false;
    end("FAILED", detail, dispatchFailure);
  };

  if (signal?.aborted)
    return stop({ code: "call_cancelled", message: "The client gave up before the call was dispatched." });
  if (!tool) {
    const remedy = "Have the operator start the server or module that provides it.";
    return stop({
      code: "HANDLER_FAILED_BEFORE_DISPATCH",
      message: "No tool of this name stands behind the gate.",
      remedy,
    });
  }

  // Written first, as unknown: if the process dies in the tool, that is what the log says.
  decision.executed = null;
  decision.cannotReconcile = tool.reconcile === undefined;
  const { auditError } = report();
  if (auditError)
    return stop({ code: "audit_unavailable", message: "The call could not be written to the audit log." }, auditError);

  const idempotencyKey = decision.captured?.intent.context.idempotency_key ?? callId;
  const outcome = await dispatchOnce(() =>
    untilCancelled(tool.invoke(args, { idempotencyKey, meta, signal, onProgress }), signal),
  );
  decision.executed = outcome.executed;
  if (!outcome.executed)
    return end(outcome.finalized, `${outcome.refusal.message} Cause: ${clip(outcome.cause, 500)}`, outcome.refusal);
  decision.toolAnswer = recordable(outcome.result);
  return end(outcome.finalized, "The tool ran once, with exactly these arguments.");
}

/** A tool that ignores the signal must not keep its call pending for ever. */
function untilCancelled(answer: Answer | Promise<Answer>, signal: AbortSignal | undefined): Answer | Promise<Answer> {
  if (!signal || !(answer instanceof Promise)) return answer;
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new Error("The client cancelled the call."));
    signal.addEventListener("abort", cancel, { once: true });
    answer.then(resolve, reject).finally(() => signal.removeEventListener("abort", cancel));
  });
}

function withArguments({ intent }: CapturedIntent, changes: JsonObject, targetTemplate: string): CapturedIntent {
  const parameters = { ...intent.action.parameters, ...changes };
  const resolved = resolveTarget(targetTemplate, parameters);
  const resource = "target" in resolved ? resolved.target : intent.action.resource;
  const swapped = { ...intent, action: { ...intent.action, parameters, resource } };
  return { intent: swapped, intentHash: hashIntent(swapped) };
}
