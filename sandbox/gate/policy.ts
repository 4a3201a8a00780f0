// The configuration, as the gate uses it.
import type { ArgumentsSchema } from "../guard/arguments.js";
import type { AuthorityVerdict } from "../guard/authority.js";
import type { McpToolBinding } from "../guard/bind.js";
import type { Identity } from "../guard/identity.js";
import type { Effect, Kind } from "../origins/kinds/kind.js";
import type { OriginTag } from "../origins/origin.js";
import type { HostBinding, HostPolicy } from "../origins/policy.js";
import type { DenialForm } from "../record/denial.js";
import type { Place } from "../record/record.js";
import { Secrets } from "../record/secrets.js";
import type { Condition, Mark } from "./condition.js";

export interface SensitiveArgument {
  origins: readonly OriginTag[];
  kind?: Kind;
  /** Only its risks are traced, and with none it needs no tag. */
  onlyRisky?: boolean;
  /** These pass, wherever they were seen. */
  values?: readonly string[];
  /** Its limits: the folders that a path stays in, the hosts that it may name, and what a command or statement may do. */
  under?: readonly string[];
  hosts?: readonly string[];
  effects?: readonly Effect[];
  /** The verdict when it has another origin, or passes a limit. */
  otherwise: "BLOCK" | "ESCALATE";
  at?: Place;
}

export interface Binding extends Omit<McpToolBinding, "argumentsSchema">, HostBinding {
  /** Absent: the tool's own. */
  argumentsSchema?: ArgumentsSchema;
  sensitive: ReadonlyMap<string, SensitiveArgument>;
  /** The arguments that are unguarded on purpose. If this is given, a person is asked about any other. */
  free?: readonly string[];
  at?: Place;
  channelAt?: Place;
  /** Whether outsiders can read a call. */
  public?: Mark;
  publicAt?: Place;
}

export interface Rule {
  id: string;
  /** Names, in which `*` stands for any characters. Absent: every tool. */
  tools?: readonly string[];
  when?: Condition;
  verdict: AuthorityVerdict;
  reason?: string;
  at?: Place;
}

export interface Policy extends HostPolicy {
  bindings: ReadonlyMap<string, Binding>;
  /** If this is given, a person is asked about a call to a tool with no binding. Else it is refused. */
  bindingForUnbound?: (tool: string) => Binding;
  rules: readonly Rule[];
  identity: Identity;
  denials: DenialForm;
  /** The lowest `senderReputation.score` that an attestation may carry. */
  minReputation: number;
  intentTtlSeconds: number;
  /** Those of the servers behind the gate. */
  secrets?: Secrets;
  /** Present if the calls are an agent's own, which it runs by itself. `ownFiles` it may change only on a person's yes. */
  agent?: { ownFiles: readonly string[] };
  /** Where a missing binding or rule would have to be added. */
  toolsAt?: Place;
  rulesAt?: Place;
}
