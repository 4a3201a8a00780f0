// From an ALLOW to the effect: claim, digest recheck, audit line, dispatch.
import type { Decision } from "../guard/authority.js";
import { claimGrant, dispatchOnce, recheckArguments } from "../guard/execute.js";
import type { Grants } from "../guard/grants.js";
import { resolveTarget } from "../guard/target.js";
import { type CapturedIntent, hashIntent } from "../intent/intent.js";
import type { JsonObject } from "../intent/json.js";
import { clip } from "../intent/text.js";
import { findingOf, shortHash } from "./check.js";
import type { Cause } from "./denial.js";
import type { Dossier } from "./dossier.js";
import type { Policy } from "./policy.js";
import type { CallRecord } from "./record.js";
import { type Answer, type Tool, type ToolContext, recordable } from "./tool.js";

/** The arguments to hand to the tool, or nothing. */
export async function claimAndRecheck(
  dossier: Dossier,
  { grants, policy, swapped }: { grants: Grants; policy: Policy; swapped: JsonObject | undefined },
): Promise<JsonObject | undefined> {
  const { captured, binding } = dossier;
  if (dossier.verdict !== "ALLOW" || !captured || !binding) return undefined;

  const grant = grants.issue(captured);
  const decision: Decision = {
    verdict: "ALLOW",
    intentHash: captured.intentHash,
    dossierId: captured.intent.intent_id,
    reasons: [],
    grant,
  };
  const presented = swapped ? withArguments(captured, swapped, binding.target) : captured;
  dossier.grant = { id: grant.id, expiresAt: grant.expiresAt, finalized: null };

  const claim = await claimGrant(decision, presented, grants, policy.identity);
  if (!claim.ok) {
    const hashes = `The grant is for ${shortHash(captured.intentHash)} and the call presented is ${shortHash(presented.intentHash)}`;
    const detail = swapped ? `${hashes}, which lands on ${presented.intent.action.resource}.` : undefined;
    dossier.note("claim", { findings: [findingOf(claim, "BLOCK")], detail, at: binding.at });
    return undefined;
  }
  dossier.note("claim", { detail: "The grant is for this very intent, and is now spent.", at: binding.at });

  const recheck = recheckArguments(presented.intent);
  if (recheck.ok)
    dossier.note("recheck", { detail: "The arguments still have the digest that was authorized.", at: binding.at });
  else dossier.note("recheck", { findings: [findingOf(recheck, "BLOCK")], at: binding.at });
  return recheck.ok ? recheck.arguments : undefined;
}

export interface Delivery extends Omit<ToolContext, "idempotencyKey"> {
  tool: Tool | undefined;
  callId: string;
  /** Files the call as pending. */
  report: () => CallRecord;
}

export async function dispatch(
  dossier: Dossier,
  args: JsonObject,
  { tool, callId, meta, signal, onProgress, report }: Delivery,
): Promise<void> {
  const end = (finalized: NonNullable<CallRecord["grant"]>["finalized"], detail: string, mishap?: Cause): void => {
    dossier.mishap = mishap;
    dossier.grant &&= { ...dossier.grant, finalized };
    dossier.addStep({ name: "dispatch", status: mishap ? "failed" : "passed", detail, at: dossier.binding?.at });
  };
  const stop = (mishap: Cause, detail = mishap.message): void => {
    dossier.executed = false;
    end("FAILED", detail, mishap);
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
  dossier.executed = null;
  dossier.cannotReconcile = tool.reconcile === undefined;
  const { auditError } = report();
  if (auditError)
    return stop({ code: "audit_unavailable", message: "The call could not be written to the audit log." }, auditError);

  const idempotencyKey = dossier.captured?.intent.context.idempotency_key ?? callId;
  const outcome = await dispatchOnce(() =>
    untilCancelled(tool.invoke(args, { idempotencyKey, meta, signal, onProgress }), signal),
  );
  dossier.executed = outcome.executed;
  if (!outcome.executed)
    return end(outcome.finalized, `${outcome.refusal.message} Cause: ${clip(outcome.cause, 500)}`, outcome.refusal);
  dossier.toolAnswer = recordable(outcome.result);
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
