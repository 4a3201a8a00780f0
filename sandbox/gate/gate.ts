import { randomUUID } from "node:crypto";
import type { ConversationEvent, EventSink } from "../conversation/events.js";
import { Ledger, subjectOf } from "../conversation/ledger.js";
import { Grants } from "../guard/grants.js";
import { type Runtime, systemRuntime } from "../guard/runtime.js";
import type { HostKey } from "../host/stamps.js";
import type { Intent } from "../intent/intent.js";
import { type Dispatch, NOT_DISPATCHED, type RecordedDecision } from "../record/decision.js";
import type { Approval, CallRecord } from "../record/record.js";
import { RecordWriter, type RecordWriterOptions } from "../record/record-writer.js";
import { type Arrival, recordOf } from "../record/recorder.js";
import type { JsonObject } from "../util/json.js";
import { isoTime } from "../util/time.js";
import { type GateDecision, decide } from "./decide.js";
import { carryOut } from "./dispatch.js";
import { FollowUps } from "./follow-ups.js";
import { handedOver, reported } from "./hand-over.js";
import type { Policy } from "./policy.js";
import { type Call, type CallRequest, callOf, envelopeOf } from "./request.js";
import { type Sabotage, breakageOf } from "./sabotage.js";
import type { Tool } from "./tool.js";
import { WAIT_MS, WaitingCalls } from "./wait-for-person.js";

export interface GateOptions extends RecordWriterOptions {
  key: HostKey;
  /** Read at each call, so that a reload applies at once. */
  policy: () => Policy;
  tool: (name: string) => Tool | undefined;
  runtime?: Runtime;
  /** Log what would have applied, and run every well-formed call. */
  auditOnly?: boolean;
  /** Present if there is a panel, and true while a person is looking at it. Then an escalated call waits for them. */
  isWatched?: () => boolean;
  /** A debugger's chance to hold a call once it is judged, before anything is claimed or run. */
  pause?: (judged: () => CallRecord, signal: AbortSignal | undefined) => Promise<void> | undefined;
  /** Default: one key for each intent, so that two deliberate identical calls are two effects. */
  idempotencyKey?: (tool: string, intentId: string) => string;
  sabotage?: Sabotage;
}

/** A decision, with what it was made under. */
interface Judged {
  decision: GateDecision;
  at: number;
  auditOnly: boolean | undefined;
  policy: Policy;
  tool: Tool | undefined;
  recordOf(decision: RecordedDecision, dispatch: Dispatch, pending: boolean): CallRecord;
}

/** Acts on `decide`: it waits for a person where the decision asks for one, runs the tool once, and keeps the record. */
export class Gate {
  readonly #options: GateOptions;
  readonly #runtime: Runtime;
  readonly #writer: RecordWriter;
  readonly #grants: Grants;
  readonly #ledger: Ledger;
  readonly #followUps: FollowUps;
  readonly #waiting = new WaitingCalls();
  readonly #ownConversation: CallRecord["conversation"] = { id: randomUUID(), kind: "live", label: "" };
  #calls = 0;

  constructor(options: GateOptions) {
    this.#options = options;
    this.#runtime = options.runtime ?? systemRuntime;
    this.#writer = new RecordWriter(options, () => options.policy().secrets);
    this.#grants = new Grants(this.#runtime);
    this.#ledger = new Ledger(() => this.#runtime.now());
    this.#followUps = new FollowUps(this.#ledger, this.#writer);
  }

  /** Grants and nonces in memory. */
  get held(): { grants: number; nonces: number } {
    return { grants: this.#grants.size, nonces: this.#ledger.noncesInMemory };
  }

  /** Decides one `tools/call` and, if it may, runs it. What to send back is the record's `wire.answer`. */
  async call(request: CallRequest): Promise<CallRecord> {
    const { auditOnly = false, sabotage, pause } = this.#options;
    const { signal, onProgress, caller, eventsTo, questionAbout, answers, tool = this.#options.tool } = request;
    const { call, arrival, metaForTool } = this.#receive(request);
    if (answers) {
      const { asked, approved } = answers;
      // A client repeats its request whole, with the stamps that it had.
      if (asked.attestation?.["nonce"] === arrival.attestation?.["nonce"]) this.#ledger.lendNonceTo(call.id);
      if (asked.intent) this.#takeAnswer(call, asked.intent, approved, tool, eventsTo);
    }

    // While a call waits, the configuration can change and an identical call can get lost, so it is decided again.
    let judged = this.#judge(call, arrival, tool, call.at);
    const paused = pause?.(() => this.#writer.concealed(undecidedRecordOf(judged, null)), signal);
    if (paused) {
      await paused;
      judged = this.#judge(call, arrival, tool);
    }
    const asking = this.#askPerson(call, judged, tool, request);
    if (asking) {
      await asking;
      judged = this.#judge(call, arrival, tool);
    }
    this.#commit(call, judged, eventsTo);

    const [decision, dispatch] = await carryOut(judged.decision, {
      tool: judged.tool,
      grants: this.#grants,
      identity: judged.policy.identity,
      auditOnly,
      swapped: sabotage?.swapArguments?.(),
      callId: call.id,
      context: { meta: metaForTool, signal, onProgress, caller },
      write: (...progress) => this.#writer.write(judged.recordOf(...progress, true)),
    });
    let record = judged.recordOf(decision, dispatch, false);
    if (questionAbout && record.approval?.state === "open")
      record = Object.freeze({ ...record, wire: { ...record.wire, answer: questionAbout(record) } });
    this.#followUps.keep({ record, eventsTo }, { readOnly: decision.binding?.readOnly ?? false });
    return this.#writer.write(record);
  }

  /** Decides a call that its agent will run, or not, by the verdict. Nobody is waited for. */
  handOver(request: CallRequest, auditOnly: boolean): CallRecord {
    const { eventsTo } = request;
    const { call, arrival } = this.#receive(request);
    const judged = this.#judge(call, arrival, this.#options.tool, call.at, auditOnly);
    this.#commit(call, judged, eventsTo);
    const record = handedOver(judged.decision, auditOnly, (...progress) =>
      this.#writer.write(judged.recordOf(...progress)),
    );
    this.#followUps.keep({ record, eventsTo }, { readOnly: false });
    return record;
  }

  /** Notes what the agent reports of a call that was handed over to it, or that it has reported nothing. */
  noteReport(record: CallRecord, result: JsonObject | undefined): CallRecord {
    return this.#writer.write(reported(record, result));
  }

  /** A person's answer to an escalated call. False if there is nothing to answer any more. No tool can reach this. */
  answer(callId: string, approved: boolean): boolean {
    return this.#waiting.answer(callId, approved) || this.#followUps.answer(callId, approved, this.#runtime.now());
  }

  /** Asks the provider what became of a call with an unknown outcome. It never sends the call again. */
  reconcile(callId: string): Promise<boolean> {
    return this.#followUps.reconcile(callId, this.#options.tool);
  }

  /** A person lifts the hold on identical calls without knowing the outcome. */
  release(callId: string): boolean {
    return this.#followUps.release(callId);
  }

  /** Takes over an unknown outcome from an earlier run, so that a restart does not lift its hold. */
  restore(record: CallRecord, eventsTo?: EventSink): void {
    this.#followUps.restore({ record, eventsTo });
  }

  /** Takes over a denial from an earlier run that a person can still approve, or has approved. */
  restoreApproval(record: CallRecord, eventsTo?: EventSink): void {
    this.#followUps.restoreApproval({ record, eventsTo });
  }

  /** The denied calls that a person can still approve, oldest first and with secrets concealed. */
  get approvable(): CallRecord[] {
    return this.#followUps.approvable(this.#runtime.now()).map((record) => this.#writer.concealed(record));
  }

  #receive(request: CallRequest) {
    const { policy, idempotencyKey = (name, intentId) => `mcp-${name}-${intentId}` } = this.#options;
    const { receipt, attestation, wire, retryHandle, metaForTool } = envelopeOf(request);
    const conversation = request.conversation ?? this.#ownConversation;
    const id = request.callId ?? `${conversation.id}#${++this.#calls}`;
    const call = callOf(request, id, this.#runtime.now(), () => this.#runtime.newId());
    if (!call.malformed) call.idempotencyKey = idempotencyKey(call.tool, call.intentId);
    const arrival: Arrival = {
      id,
      conversation,
      at: isoTime(call.at),
      tool: call.tool,
      arguments: call.arguments,
      stampedBy: call.stampedBy,
      userSaid: request.userSaid ?? null,
      warning: request.warning,
      receipt,
      attestation,
      wire,
      retryOf: request.retryOf ?? request.answers?.asked.id ?? this.#followUps.deniedUnder(retryHandle),
      denialForm: request.denialForm ?? policy().denials,
    };
    return { call, arrival, metaForTool };
  }

  #judge(
    call: Call,
    arrival: Arrival,
    toolNamed: GateOptions["tool"],
    now = this.#runtime.now(),
    auditOnly = this.#options.auditOnly,
  ): Judged {
    const { key, isWatched, sabotage } = this.#options;
    const [policy, tool] = [this.#options.policy(), toolNamed(call.tool)];
    const { broken, mode, locksOff } = breakageOf({ sabotage, auditOnly }, tool, arrival);
    const reach = { hasPanel: isWatched !== undefined, isEmbedded: arrival.conversation.server !== undefined };
    const state = { now, key, ledger: this.#ledger, tool, auditOnly, broken, ...reach };
    const decision = decide(policy, state, call);
    // Spent at once, so that no other call can use the attestation while this one waits.
    this.#ledger.spend(decision.nonce, call.id);
    return {
      decision,
      at: now,
      auditOnly,
      policy,
      tool,
      recordOf: (latest, dispatch, pending) =>
        recordOf(arrival, { decision: latest, dispatch, mode, locksOff, pending }),
    };
  }

  /** Undefined if the call needs nobody, or nobody can be reached. */
  #askPerson(
    call: Call,
    judged: Judged,
    toolNamed: GateOptions["tool"],
    { askPerson, signal, eventsTo }: CallRequest,
  ): Promise<void> | undefined {
    const { approval, captured } = judged.decision;
    if (approval?.state !== "open" || !captured) return undefined;
    const watching = this.#options.isWatched?.() ?? false;
    if (!watching && !askPerson) return undefined;

    const { id } = call;
    // An approval that came after the intent had expired could only disappoint.
    const waitMs = Math.max(0, Math.min(WAIT_MS, Date.parse(captured.intent.expires_at) - judged.at));
    const waiting: Approval = { id, state: "waiting", expiresAt: isoTime(judged.at + waitMs) };
    const show = (): CallRecord => this.#writer.write(undecidedRecordOf(judged, waiting));
    return this.#waiting
      .wait(id, { waitMs, signal, show, ask: watching ? undefined : askPerson })
      .then((approved) => this.#takeAnswer(call, captured.intent, approved, toolNamed, eventsTo));
  }

  /** `shown` is the intent that the person was asked about. */
  #takeAnswer(
    { id, tool }: Call,
    shown: Intent,
    approved: boolean | undefined,
    toolNamed: GateOptions["tool"],
    eventsTo: EventSink | undefined,
  ): void {
    if (approved === false) this.#tell({ type: "rejected", id, waiting: true }, eventsTo);
    // The yes was to the tool that the person was shown, and a reload may have put another server's in its place.
    if (approved && toolNamed(tool)?.server === shown.context["mcp_server"])
      this.#tell({ type: "approved", id, subject: subjectOf(shown) }, eventsTo);
  }

  /** Makes a decision final, and uses up the approval that it rests on. */
  #commit(
    { id }: Call,
    { decision: { restsOn, approval }, at, auditOnly }: Judged,
    eventsTo: EventSink | undefined,
  ): void {
    const ofAnotherCall = restsOn?.id === id ? undefined : restsOn;
    const isElsewhere = ofAnotherCall && eventsTo && !this.#followUps.wasToldTo(eventsTo, ofAnotherCall);
    this.#tell({ type: "decided", id, at, auditOnly, elsewhere: isElsewhere ? ofAnotherCall : undefined }, eventsTo);
    if (ofAnotherCall?.type === "approved" && approval) this.#followUps.useApproval(approval);
  }

  #tell(event: ConversationEvent, eventsTo: EventSink | undefined): void {
    this.#ledger.take(event);
    eventsTo?.(event);
  }
}

/** The record of a call that waits, for a person or in the debugger. */
function undecidedRecordOf(judged: Judged, approval: Approval | null): CallRecord {
  const { decision } = judged;
  return judged.recordOf({ ...decision, ...decision.beforeApproval, approval }, NOT_DISPATCHED, true);
}
