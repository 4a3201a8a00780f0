import type { Intent } from "../intent/intent.js";
import type { Authority, AuthorityReason, AuthorityVerdict, Awaitable, Verifier } from "./authority.js";
import { Grants } from "./grants.js";
import { type Runtime, systemRuntime } from "./runtime.js";

export type Ruling = AuthorityVerdict | { verdict: AuthorityVerdict; reasons?: readonly AuthorityReason[] };

export interface LocalAuthorityOptions {
  /** Your policy. It is given the frozen intent, and nothing that the caller merely claims about itself. */
  decide: (intent: Intent) => Awaitable<Ruling>;
  runtime?: Runtime;
}

/** An authority and its verifier in this process: each ALLOW comes with a grant that works once. */
export function createLocalAuthority({ decide, runtime = systemRuntime }: LocalAuthorityOptions): {
  authority: Authority;
  verifier: Verifier;
} {
  const grants = new Grants(runtime);
  const authority: Authority = {
    async decide(captured) {
      const ruling = await decide(captured.intent);
      const { verdict, reasons = [] } = typeof ruling === "string" ? { verdict: ruling } : ruling;
      const grant = verdict === "ALLOW" ? grants.issue(captured) : undefined;
      return { verdict, intentHash: captured.intentHash, dossierId: runtime.newId(), reasons, grant };
    },
  };
  return { authority, verifier: grants };
}
