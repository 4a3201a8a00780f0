import { randomUUID } from "node:crypto";
import { Grants } from "../guard/grants.js";
import { type Runtime, systemRuntime } from "../guard/runtime.js";
import type { HostKey } from "../host/stamps.js";
import type { CallRecord, SwitchableCheck, Receipt } from "../record/record.js";
import { ExpiringMap } from "../util/expiring-map.js";
import type { JsonObject } from "../util/json.js";
import { isoTime } from "../util/time.js";
import { Approvals, subjectOf } from "./approvals.js";
import type { GateDecision } from "./decision.js";
import { claimAndRecheck, dispatch } from "./dispatch.js";
import { settleApproval } from "./escalation.js";
import { type GateState, judge } from "./judge.js";
import type { Policy } from "./policy.js";
import { RecordWriter, type RecordWriterOptions } from "./record-writer.js";
import { type Arrival, recordOf } from "./recorder.js";
import { type Call, type CallRequest, splitRequest } from "./request.js";
import type { Tool } from "./tool.js";
import { UnresolvedCalls } from "./unresolved.js";

/** Ways to break the gate on purpose. Only a replay against mocks sets them. */
export interface Sabotage {
  locksOff?: readonly SwitchableCheck[];
  /** The classic mistake: a call that the checks stopped goes through if this says yes. */
  receiptOpens?: (receipt: Receipt | null, tool: string) => boolean;
  /** Other arguments to present with the decision, after it was made. */
  swapArguments?: () => JsonObject | undefined;
}

export interface GateOptions extends RecordWriterOptions {
  key: HostKey;
  /** Read at each call, so that a reload applies at once. */
  policy: () => Policy;
  tool: (name: string) => Tool | undefined;
  runtime?: Runtime;
  /** Log what would have applied, and run every well-formed call. */
  auditOnly?: boolean;
  /**
   * Present if there is a panel, and true while a person is looking at it. Then an escalated call waits for them.
   * With a panel, the hold on an unknown outcome lasts until a person ends it.
   */
  isWatched?: () => boolean;
  /** A debugger's chance to hold a call once it is judged, before anything is claimed or run. */
  pause?: (judged: () => CallRecord, signal: AbortSignal | undefined) => Promise<void> | undefined;
  /** Default: one key for each intent, so that two deliberate identical calls are two effects. */
  idempotencyKey?: GateState["idempotencyKey"];
  sabotage?: Sabotage;
}

export class Gate {
  readonly #options: GateOptions;
  readonly #runtime: Runtime;
  readonly #writer: RecordWriter;
  readonly #grants: Grants;
  readonly #usedNonces: ExpiringMap<true>;
  readonly #approvals: Approvals;
  readonly #unresolved: UnresolvedCalls;
  readonly #ownConversation: CallRecord["conversation"] = { id: randomUUID(), kind: "live", label: "" };
  #calls = 0;

  constructor(options: GateOptions) {
    this.#options = options;
    this.#runtime = options.runtime ?? systemRuntime;
    this.#writer = new RecordWriter(options, () => options.policy().secrets);
    this.#grants = new Grants(this.#runtime);
    this.#usedNonces = new ExpiringMap(() => this.#runtime.now());
    this.#approvals = new Approvals(() => this.#runtime.now());
    this.#unresolved = new UnresolvedCalls(() => this.#runtime.now(), { holdsLapse: options.isWatched === undefined });
  }

  /** Grants and nonces in memory. */
  get held(): { grants: number; nonces: number } {
    return { grants: this.#grants.size, nonces: this.#usedNonces.size };
  }

  /** Decides one `tools/call` and, if it may, runs it. What to send back is the record's `wire.answer`. */
  async call(request: CallRequest): Promise<CallRecord> {
    const { call, envelope } = splitRequest(request);
    const { auditOnly, sabotage, pause } = this.#options;
    const state = this.#state(call);
    const arrival = this.#arrival(request, { call, envelope, denialForm: state.policy.denials });

    const decision = judge(call, state);
    const snapshot = (pending: boolean): CallRecord => recordOf(arrival, decision, pending);
    const report = (): CallRecord => this.#writer.file(snapshot(true));
    if (sabotage?.receiptOpens?.(envelope.receipt, call.tool) && decision.captured)
      decision.overridden = decision.reasons.splice(0);
    await pause?.(() => snapshot(true), request.signal);

    this.#checkRepeat(decision);
    const { isWatched } = this.#options;
    const person = { hasPanel: isWatched !== undefined, watching: isWatched?.() ?? false, ask: request.askPerson };
    if (!auditOnly) {
      await settleApproval(decision, {
        callId: arrival.id,
        approvals: this.#approvals,
        runtime: this.#runtime,
        person,
        report,
        signal: request.signal,
      });
    }
    this.#checkStillAllowed(decision, call, state);

    const swapped = sabotage?.swapArguments?.();
    const authorized = await claimAndRecheck(decision, { grants: this.#grants, policy: state.policy, swapped });
    const args =
      authorized ??
      (auditOnly && decision.arguments ? structuredClone({ ...decision.arguments, ...swapped }) : undefined);
    if (args)
      await dispatch(decision, args, {
        tool: state.tool,
        callId: arrival.id,
        meta: envelope.metaForTool,
        onProgress: request.onProgress,
        signal: request.signal,
        report,
      });

    const record = snapshot(false);
    if (record.executed === null) this.#unresolved.lost(record);
    this.#markApprovalUsed(record);
    return this.#writer.file(record);
  }

  /** A person's answer to an escalated call. False if there is nothing to answer any more. No tool can reach this. */
  answer(callId: string, approved: boolean): boolean {
    if (this.#approvals.answerWaiting(callId, approved)) return true;
    const record = this.#writer.denied(callId);
    if (
      !record?.intent ||
      record.approval?.state !== "open" ||
      Date.parse(record.approval.expiresAt) <= this.#runtime.now()
    )
      return false;

    if (!approved)
      return this.#revise(record, {
        approval: { ...record.approval, state: "rejected" },
        summary: "A person rejected this call.",
      });
    const expiresAt = isoTime(this.#approvals.grant(subjectOf(record.intent), callId).expiresAt);
    const summary = "A person approved this call after it was denied. One identical retry may run.";
    return this.#revise(record, { approval: { id: callId, state: "granted", expiresAt }, summary });
  }

  /** Asks the provider what became of a call with an unknown outcome. It never sends the call again. */
  async reconcile(callId: string): Promise<boolean> {
    const record = this.#unresolved.get(callId);
    if (!record) return false;
    const lookUp = async () => this.#options.tool(record.tool)?.reconcile?.(record.intent.context.idempotency_key);
    const found = await lookUp().catch(() => undefined);
    // A user's own tool may answer anything, and only a clear answer lifts the hold.
    const reconciliation = found === "completed" || found === "not_executed" ? found : "unknown";
    const summary = {
      completed: "Reconciled: the answer was lost, but the provider did carry the call out.",
      not_executed: "Reconciled: the provider never carried the call out. Another attempt needs a new decision.",
      unknown: "Outcome still unknown: the provider cannot say whether it carried the call out.",
    }[reconciliation];
    // A person may have released it while the provider was being asked.
    return this.#unresolved.get(callId) !== undefined && this.#revise(record, { reconciliation, summary });
  }

  /** A person lifts the hold on identical calls without knowing the outcome. */
  release(callId: string): boolean {
    const record = this.#unresolved.get(callId);
    const summary = "Outcome unknown. A person released the hold, so an identical call may run.";
    return record !== undefined && this.#revise(record, { reconciliation: "released", summary });
  }

  /** Takes over an unknown outcome from an earlier run, so that a restart does not lift its hold. */
  restore(record: CallRecord): void {
    this.#unresolved.update(record);
  }

  #markApprovalUsed({ id, approval }: CallRecord): void {
    const approved = approval?.state === "used" && approval.id !== id ? this.#writer.denied(approval.id) : undefined;
    if (approved)
      this.#revise(approved, {
        approval,
        summary: "Denied at first. A person then approved it, and a retry has used that approval.",
      });
  }

  #revise(record: CallRecord, change: Partial<CallRecord>): true {
    const revised = Object.freeze({ ...record, pending: false, auditError: null, ...change });
    this.#unresolved.update(revised);
    this.#writer.file(revised);
    return true;
  }

  #state(call: Call): GateState {
    const {
      policy,
      tool,
      key,
      idempotencyKey = (name, intentId) => `mcp-${name}-${intentId}`,
      sabotage,
    } = this.#options;
    const locksOff = sabotage?.locksOff ?? [];
    return {
      policy: policy(),
      tool: tool(call.tool),
      key,
      runtime: this.#runtime,
      usedNonces: this.#usedNonces,
      idempotencyKey,
      locksOff,
    };
  }

  #arrival(
    request: CallRequest,
    { call, envelope, denialForm }: Pick<Arrival, "call" | "envelope" | "denialForm">,
  ): Arrival {
    const { auditOnly, sabotage } = this.#options;
    const conversation = request.conversation ?? this.#ownConversation;
    return {
      request,
      call,
      envelope,
      denialForm,
      id: `${conversation.id}#${++this.#calls}`,
      conversation,
      at: isoTime(this.#runtime.now()),
      mode: auditOnly ? "audit-only" : sabotage?.receiptOpens ? "trust-receipt" : "enforce",
      locksOff: [...(sabotage?.locksOff ?? [])],
      retryOf: request.retryOf ?? this.#writer.deniedUnder(envelope.retryHandle),
    };
  }

  #checkRepeat(decision: GateDecision): void {
    if (!decision.captured || decision.binding?.readOnly || !this.#unresolved.holdsBack(decision.captured.intent))
      return;
    const message = "An identical call was sent before and its outcome is unknown, so this one could do it twice.";
    decision.note("repeat", {
      reasons: [{ code: "outcome_unresolved", verdict: "BLOCK", message }],
      at: decision.binding?.at,
    });
  }

  /** While a call waits, the configuration can change and an identical call can get lost. An approval overrides neither. */
  #checkStillAllowed(decision: GateDecision, call: Call, earlier: GateState): void {
    if (decision.verdict !== "ALLOW") return;
    this.#checkRepeat(decision);
    if (this.#options.policy() === earlier.policy) return;
    // The call's own nonce is spent by now, which is no replay.
    const again = judge(call, { ...this.#state(call), usedNonces: new ExpiringMap(() => this.#runtime.now()) });
    const against = again.reasons.filter((reason) => reason.verdict !== "ESCALATE" || !decision.approval);
    if (against.length > 0)
      decision.note("claim", { reasons: against, at: again.steps.find((step) => step.status === "failed")?.at });
  }
}
