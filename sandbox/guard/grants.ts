import { jcs } from "../intent/canonical.js";
import type { CapturedIntent } from "../intent/intent.js";
import { ExpiringMap } from "../util/expiring-map.js";
import type { Grant, Verifier } from "./authority.js";
import { type Identity, deploymentContext } from "./identity.js";
import { type Refusal, refusal } from "./refusal.js";
import type { Runtime } from "./runtime.js";

/** Issues grants and lets each be claimed once. A claimed grant is gone, so only unclaimed ones take memory. */
export class Grants implements Verifier {
  readonly #unclaimed: ExpiringMap<CapturedIntent>;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#unclaimed = new ExpiringMap(() => runtime.now());
  }

  get size(): number {
    return this.#unclaimed.size;
  }

  issue(captured: CapturedIntent): Grant {
    const grant = { id: this.#runtime.newId(), expiresAt: captured.intent.expires_at };
    this.#unclaimed.set(grant.id, captured, Date.parse(grant.expiresAt));
    return grant;
  }

  // Nothing is awaited between the lookup and the delete: that is what makes the claim atomic.
  claim(grant: Grant, captured: CapturedIntent, claimant: Identity): { ok: true } | Refusal {
    const issuedFor = this.#unclaimed.get(grant.id);
    if (!issuedFor)
      return refusal("AUTHORIZATION_INVALID", "The grant has expired, was already claimed, or was never issued.");
    if (issuedFor.intentHash !== captured.intentHash) {
      return refusal("INTENT_BINDING_MISMATCH", "The grant was issued for another intent.");
    }
    const there = issuedFor.intent.context;
    const here = deploymentContext(claimant);
    const differs = (part: string): boolean => there[part] !== here[part] && jcs(there[part]) !== jcs(here[part]);
    if (differs("enforcement_boundary"))
      return refusal("BOUNDARY_MISMATCH", "The grant was issued for another enforcement boundary.");
    if (differs("workload")) return refusal("WORKLOAD_MISMATCH", "The grant was issued for another workload.");

    this.#unclaimed.delete(grant.id);
    return { ok: true };
  }
}
