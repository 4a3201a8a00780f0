import {
  type CapturedIntent,
  DEFAULT_INTENT_TTL_SECONDS,
  type Intent,
  captureIntent,
  hashIntent,
} from "../intent/intent.js";
import { type ArgumentLimits, DEFAULT_ARGUMENT_LIMITS } from "../intent/limits.js";
import { deepFreeze } from "../util/json.js";
import { messageOf, quoteName } from "../util/text.js";
import type { Authority, AuthorityReason, AuthorityVerdict, Awaitable, Decision, Verifier } from "./authority.js";
import { type McpInvocation, type McpToolBinding, bindMcpInvocation } from "./bind.js";
import { type Reconciliation, claimGrant, dispatchOnce, recheckArguments } from "./execute.js";
import type { Identity } from "./identity.js";
import { type GuardCode, type Refusal, refusal } from "./refusal.js";
import { type Runtime, systemRuntime } from "./runtime.js";
import { templateProblem } from "./target.js";

const MAX_INTENT_TTL_SECONDS = 300;
const VERDICTS: readonly unknown[] = ["ALLOW", "BLOCK", "ESCALATE"] satisfies AuthorityVerdict[];
const NAME_KEYS = ["tool", "action", "system", "operation", "target"] as const;
/** A module's binding may have these. Here they would look like protection, and give none. */
const GATE_ONLY_KEYS = ["sensitive", "channel", "returns", "pin"];

export interface GuardedTool<Arguments = unknown> {
  binding: McpToolBinding<Arguments>;
  /** Throw `NotDispatchedError` if nothing happened. Any other error is an unknown outcome. */
  invoke(args: Arguments, context: { idempotencyKey: string }): unknown;
  /** Looks the key up at the provider. */
  reconcile?(idempotencyKey: string): Awaitable<Reconciliation>;
}

export interface McpGuardOptions<Tools extends readonly unknown[] = readonly unknown[]> extends Identity {
  /** Each `invoke` takes its argument type from its binding's schema. */
  tools: { [Index in keyof Tools]: GuardedTool<Tools[Index]> };
  authority: Authority;
  verifier: Verifier;
  /** 1 to 300. Default: 60. */
  intentTtlSeconds?: number;
  limits?: Partial<ArgumentLimits>;
  runtime?: Runtime;
}

/** Null in each field if the call was refused before the authority was asked. */
interface Decided {
  intentHash: string | null;
  verdict: AuthorityVerdict | null;
  dossierId: string | null;
  idempotencyKey: string | null;
}

export interface NotExecuted extends Decided {
  /** Null: the tool was reached and its outcome lost. That is not a no, so do not retry it. */
  executed: false | null;
  reason: GuardCode;
  message: string;
  /** The authority's own. */
  reasons: readonly AuthorityReason[];
}

export type GuardResult = (Decided & { executed: true; result: unknown }) | NotExecuted;

export interface Authorization {
  intent: Intent;
  decision: Decision;
}

/** Runs a tool with exactly the arguments that were authorized, once, or not at all. It does no I/O of its own. */
export class McpGuard<const Tools extends readonly unknown[] = readonly unknown[]> {
  readonly #options: McpGuardOptions;
  readonly #tools = new Map<string, GuardedTool>();
  readonly #limits: ArgumentLimits;
  readonly #ttlSeconds: number;

  constructor(options: McpGuardOptions<Tools>) {
    this.#options = options as McpGuardOptions;
    this.#limits = { ...DEFAULT_ARGUMENT_LIMITS, ...options.limits };
    this.#ttlSeconds = options.intentTtlSeconds ?? DEFAULT_INTENT_TTL_SECONDS;
    if (!(this.#ttlSeconds >= 1 && this.#ttlSeconds <= MAX_INTENT_TTL_SECONDS)) {
      throw new RangeError(`intentTtlSeconds has to be 1 to ${MAX_INTENT_TTL_SECONDS}.`);
    }
    for (const tool of this.#options.tools) {
      const name = tool.binding.tool;
      const problem = this.#tools.has(name) ? "It is bound twice." : toolProblem(tool);
      if (problem) throw new TypeError(`The binding of ${name} cannot be used. ${problem}`);
      this.#tools.set(name, tool);
    }
  }

  /** Binds the call, asks the authority, claims the grant and dispatches. A refusal is returned, never thrown. */
  async guard(invocation: McpInvocation): Promise<GuardResult> {
    const captured = this.#capture(invocation);
    return "ok" in captured ? notExecuted(captured) : this.#execute(captured, await this.#decide(captured));
  }

  /** The first half of `guard`, for when deciding and running happen apart. */
  async authorize(invocation: McpInvocation): Promise<Authorization | NotExecuted> {
    const captured = this.#capture(invocation);
    return "ok" in captured
      ? notExecuted(captured)
      : { intent: captured.intent, decision: await this.#decide(captured) };
  }

  /** The second half. The intent is copied and hashed again, since it has been out of the guard's hands. */
  async execute({ intent, decision }: Authorization): Promise<GuardResult> {
    const copy = deepFreeze(JSON.parse(JSON.stringify(intent)) as Intent);
    return this.#execute({ intent: copy, intentHash: hashIntent(copy) }, decision);
  }

  /** Asks the provider about an unknown outcome. Whatever it says, another attempt needs a new decision. */
  async reconcile(tool: string, idempotencyKey: string): Promise<Reconciliation> {
    try {
      return (await this.#tools.get(tool)?.reconcile?.(idempotencyKey)) ?? "unknown";
    } catch {
      return "unknown";
    }
  }

  #capture(invocation: McpInvocation): CapturedIntent | Refusal {
    const bound = bindMcpInvocation(this.#tools.get(invocation.tool)?.binding, invocation, this.#options, this.#limits);
    if (!bound.ok) return bound;
    const { runtime = systemRuntime } = this.#options;
    return captureIntent(bound.proposal, bound.trustedContext, {
      intentId: runtime.newId(),
      now: runtime.now(),
      ttlSeconds: this.#ttlSeconds,
    });
  }

  /** An authority that fails has not said ALLOW. */
  async #decide(captured: CapturedIntent): Promise<Decision> {
    try {
      const decision = await this.#options.authority.decide(captured);
      if (!VERDICTS.includes(decision.verdict))
        throw new TypeError("Its verdict is none of ALLOW, BLOCK and ESCALATE.");
      return decision;
    } catch (error) {
      const reasons = [{ code: "authority_failed", message: `The authority gave no decision: ${messageOf(error)}` }];
      return { verdict: "BLOCK", intentHash: captured.intentHash, dossierId: captured.intent.intent_id, reasons };
    }
  }

  async #execute(captured: CapturedIntent, decision: Decision): Promise<GuardResult> {
    const { verifier } = this.#options;
    const { intent, intentHash } = captured;
    const idempotencyKey = intent.context.idempotency_key;
    const decided = { intentHash, verdict: decision.verdict, dossierId: decision.dossierId, idempotencyKey };
    const refuse = (cause: Refusal): NotExecuted => ({ ...notExecuted(cause), ...decided, reasons: decision.reasons });

    const name = intent.context["mcp_tool"];
    const tool = typeof name === "string" ? this.#tools.get(name) : undefined;
    if (!tool)
      return refuse(
        refusal("MCP_TOOL_NOT_BOUND", `This guard has no tool for the action ${quoteName(intent.action.type)}.`),
      );
    const claim = await claimGrant(decision, captured, verifier, this.#options);
    if (!claim.ok) return refuse(claim);

    const recheck = recheckArguments(intent);
    const outcome = recheck.ok
      ? await dispatchOnce(() => tool.invoke(recheck.arguments, { idempotencyKey }))
      : ({ executed: false, finalized: "FAILED", refusal: recheck } as const);
    try {
      await verifier.finalize?.(claim.grant, outcome.finalized);
    } catch {
      // Bookkeeping that fails afterwards must not turn an effect into an error that invites a retry.
    }
    return outcome.executed
      ? { executed: true, ...decided, result: outcome.result }
      : { ...refuse(outcome.refusal), executed: outcome.executed };
  }
}

/** JavaScript callers have no compiler to tell them this. */
function toolProblem(tool: GuardedTool): string | null {
  const { binding } = tool;
  const key = GATE_ONLY_KEYS.find((name) => name in binding);
  if (key) return `McpGuard does not enforce "${key}". Use an Interceptor and a Gate for that, or leave it out.`;
  const unnamed = NAME_KEYS.find((key) => typeof binding[key] !== "string");
  if (unnamed) return `It needs "${unnamed}", as a string.`;
  if (!Array.isArray(binding.consequential))
    return 'It needs "consequential": a list of the arguments to show first, which may be empty.';
  if (typeof binding.argumentsSchema?.safeParse !== "function") return 'It needs a zod schema as "argumentsSchema".';
  return typeof tool.invoke === "function"
    ? templateProblem(binding.target)
    : 'It needs an "invoke" function beside it.';
}

function notExecuted({ code, message }: Refusal): NotExecuted {
  return {
    executed: false,
    intentHash: null,
    verdict: null,
    dossierId: null,
    idempotencyKey: null,
    reason: code,
    message,
    reasons: [],
  };
}
