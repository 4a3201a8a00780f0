// The three steps between an ALLOW and an effect. McpGuard and the gate both take them, in this order.
import { digestArguments } from "../intent/canonical.js";
import type { CapturedIntent, Intent } from "../intent/intent.js";
import type { JsonObject } from "../util/json.js";
import { messageOf } from "../util/text.js";
import type { Awaitable, Decision, Finalization, Grant, Verifier } from "./authority.js";
import type { Identity } from "./identity.js";
import { type Refusal, refusal } from "./refusal.js";

/** A tool throws this when it is sure that nothing has happened. Any other error leaves the outcome unknown. */
export class NotDispatchedError extends Error {
  override readonly name = "NotDispatchedError";
}

/** Its message is Gatehouse's own, and holds no tool's text, so the model is told it too. */
export class ExplainedFailure extends NotDispatchedError {}

/** What a provider knows about an idempotency key. */
export type Reconciliation = "completed" | "not_executed" | "unknown";

export type Outcome<Result> =
  | { executed: true; finalized: "COMMITTED"; result: Result }
  | { executed: false | null; finalized: Exclude<Finalization, "COMMITTED">; refusal: Refusal; cause: string };

export async function claimGrant(
  decision: Decision,
  captured: CapturedIntent,
  verifier: Verifier,
  claimant: Identity,
): Promise<{ ok: true; grant: Grant } | Refusal> {
  if (decision.verdict !== "ALLOW")
    return refusal("DECISION_NOT_ALLOW", `The authority's verdict is ${decision.verdict}.`);
  if (decision.intentHash !== captured.intentHash) {
    return refusal("INTENT_BINDING_MISMATCH", "The call that was presented is not the one that was authorized.");
  }
  const { grant } = decision;
  if (!grant) return refusal("AUTHORIZATION_MISSING", "The decision carries no grant.");
  try {
    const claim = await verifier.claim(grant, captured, claimant);
    return claim.ok ? { ok: true, grant } : claim;
  } catch (error) {
    return refusal("AUTHORIZATION_INVALID", `The grant could not be verified: ${messageOf(error)}`);
  }
}

/** The tool's own copy of the arguments, digested again so that the very value that is handed over is the one checked. */
export function recheckArguments(intent: Intent): { ok: true; arguments: JsonObject } | Refusal {
  const copy = JSON.parse(JSON.stringify(intent.action.parameters)) as JsonObject;
  return digestArguments(copy) === intent.context["mcp_arguments_digest"]
    ? { ok: true, arguments: copy }
    : refusal("MCP_ARGUMENTS_MISMATCH", "The arguments no longer have the digest that was authorized.");
}

export async function dispatchOnce<Result>(invoke: () => Awaitable<Result>): Promise<Outcome<Result>> {
  try {
    return { executed: true, finalized: "COMMITTED", result: await invoke() };
  } catch (error) {
    const cause = messageOf(error);
    // By name, since a user's tool may hold another copy of the class.
    if (error instanceof Error && error.name === "NotDispatchedError") {
      const why = error instanceof ExplainedFailure ? ` ${cause.replace(/\.?$/, ".")}` : "";
      const failed = refusal("HANDLER_FAILED_BEFORE_DISPATCH", `The tool failed before it did anything.${why}`);
      return { executed: false, finalized: "FAILED", refusal: failed, cause };
    }
    const lost = refusal(
      "PROVIDER_OUTCOME_UNKNOWN",
      "The tool was reached but its answer was lost, so the call may have taken effect.",
    );
    return { executed: null, finalized: "INDETERMINATE", refusal: lost, cause };
  }
}
