// What the guard needs of whoever decides, and of whoever keeps the grants.
import type { CapturedIntent } from "../intent/intent.js";
import type { Identity } from "./identity.js";
import type { Refusal } from "./refusal.js";

export type Awaitable<Value> = Value | Promise<Value>;

export type AuthorityVerdict = "ALLOW" | "BLOCK" | "ESCALATE";

export interface AuthorityReason {
  code: string;
  message: string;
}

/** Leave to dispatch one intent, once. */
export interface Grant {
  id: string;
  expiresAt: string;
}

export interface Decision {
  verdict: AuthorityVerdict;
  /** The intent that the decision is about. */
  intentHash: string;
  /** Names the record of this one decision. */
  dossierId: string;
  reasons: readonly AuthorityReason[];
  grant?: Grant;
}

export interface Authority {
  decide(captured: CapturedIntent): Awaitable<Decision>;
}

export type Finalization = "COMMITTED" | "FAILED" | "INDETERMINATE";

export interface Verifier {
  /** Takes the grant for this intent, or refuses. Of any number of claims at most one succeeds, and it is never released. */
  claim(grant: Grant, captured: CapturedIntent, claimant: Identity): Awaitable<{ ok: true } | Refusal>;
  finalize?(grant: Grant, outcome: Finalization): Awaitable<void>;
}
