import { type JsonObject, deepFreeze } from "../util/json.js";
import { isoTime } from "../util/time.js";
import { intentCanonical, sha256Tag } from "./canonical.js";

export const INTENT_PROTOCOL = "agent-safe.intent/1";
export const DEFAULT_INTENT_TTL_SECONDS = 60;

export type Actor = { id: string; type: string; runtime?: string };

/** One exact invocation: what is hashed, decided on and dispatched. */
export type Intent = {
  protocol_version: string;
  tenant_id: string;
  intent_id: string;
  captured_at: string;
  expires_at: string;
  actor: Actor;
  action: { type: string; resource: string; parameters: JsonObject };
  context: JsonObject & { idempotency_key: string };
  downstream_target: { system: string; operation: string };
};

export interface CapturedIntent {
  intent: Intent;
  intentHash: string;
}

/** What the caller asks for. */
export interface Proposal {
  action: string;
  target: string;
  parameters: JsonObject;
}

/** What the process knows, and the caller cannot choose. */
export interface TrustedContext {
  tenantId: string;
  actor: Actor;
  downstreamTarget: { system: string; operation: string };
  context: JsonObject;
  idempotencyKey: string;
}

/** Freezes the intent, with the proposal's parameters, so that what was hashed cannot change afterwards. */
export function captureIntent(
  proposal: Proposal,
  trusted: TrustedContext,
  capture: { intentId: string; now: number; ttlSeconds: number },
): CapturedIntent {
  const intent = deepFreeze<Intent>({
    protocol_version: INTENT_PROTOCOL,
    tenant_id: trusted.tenantId,
    intent_id: capture.intentId,
    captured_at: isoTime(capture.now),
    expires_at: isoTime(capture.now + capture.ttlSeconds * 1000),
    actor: { ...trusted.actor },
    action: { type: proposal.action, resource: proposal.target, parameters: proposal.parameters },
    context: { ...trusted.context, idempotency_key: trusted.idempotencyKey },
    downstream_target: { ...trusted.downstreamTarget },
  });
  return Object.freeze({ intent, intentHash: hashIntent(intent) });
}

export function hashIntent(intent: unknown): string {
  return sha256Tag(intentCanonical(intent));
}
