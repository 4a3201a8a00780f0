// One replay's own world: fresh mocks, a host, a gate, and an MCP client between the two.
import { EventEmitter } from "node:events";
import type { Config } from "../config/config.js";
import { Conversation } from "../conversation/conversation.js";
import type { ConversationEvent, EventSink, Tampering } from "../conversation/events.js";
import { Gate, type GateOptions } from "../gate/gate.js";
import type { CallRequest } from "../gate/request.js";
import { Interceptor } from "../host/interceptor.js";
import { HostKey } from "../host/stamps.js";
import { Tamperer } from "../host/tamper.js";
import { type LocalClient, connectLocalClient } from "../mcp/server/local-client.js";
import { Mocks } from "../mocks/mocks.js";
import { outcomeOf } from "../record/outcome.js";
import type { CallRecord, Mode, SwitchableCheck } from "../record/record.js";
import { publishedTools, showDefinitions } from "../runtime/tools.js";
import type { Scenario } from "../scenario/scenario.js";
import type { JsonObject } from "../util/json.js";
import { withOwnSignal } from "../util/signals.js";
import { ReplayTools, configOfScenario, requireMocksOnly } from "./replay-tools.js";
import { ScriptClock } from "./script-clock.js";
import { seemsToAskFor } from "./trust-receipt.js";

export interface ReplayGateOptions extends Pick<GateOptions, "audit" | "onRecord" | "pause"> {
  /** Cancels the call that is under way, and ends the replay. */
  signal?: AbortSignal;
  mode?: Mode;
  locksOff?: readonly SwitchableCheck[];
  /** Keeps this replay's calls apart from others in one history. Default: the scenario's name. */
  conversationId?: string;
  eventsTo?: EventSink;
  /** True while a person is looking at the panel, who can answer a step with `approve: ask`. */
  isWatched?: () => boolean;
}

export function isUnsafe({ mode, locksOff = [] }: ReplayGateOptions): boolean {
  return mode === "trust-receipt" || locksOff.length > 0;
}

/** What the script says about the call that is being made. */
export interface ScriptedCall {
  /** An MCP result to stand in for the tool's. */
  reply?: JsonObject;
  tampering?: Tampering;
  approve?: boolean | string;
  retryHandle?: string;
  /** A person makes this call. If it escalates it waits for them, and no script answers in their place. */
  byHand?: boolean;
}

export class ReplayGate {
  readonly clock: ScriptClock;
  readonly mocks: Mocks;
  readonly host: Interceptor;
  readonly gate: Gate;
  readonly tools: ReplayTools;
  /** The current record of each call, in the order of the calls. They are for showing, so secrets are concealed. */
  readonly shown = new Map<string, CallRecord>();
  /** Emits each record as it is shown, under its call's id. */
  readonly changes = new EventEmitter();
  readonly #about: CallRecord["conversation"];
  readonly #stampedBy: CallRecord["stampedBy"];
  readonly #signal: AbortSignal | undefined;
  readonly #tamperer = new Tamperer();
  readonly #client: Promise<LocalClient>;
  #scripted: ScriptedCall = {};
  /** Takes the client's next call into the gate. */
  #receive: ((request: CallRequest) => Promise<CallRecord>) | undefined;

  constructor(scenario: Scenario, named: Config, options: ReplayGateOptions) {
    const config = configOfScenario(scenario, named);
    if (isUnsafe(options)) requireMocksOnly(scenario, config);
    const key = new HostKey();
    const policy = (): Config => config;
    const id = options.conversationId ?? scenario.name;
    this.#about = {
      id,
      kind: "replay",
      label: scenario.title,
      config: config.file,
      scenario: scenario.yaml.file,
      ...(scenario.agent && { agent: { name: "scripted", ...scenario.agent } }),
    };
    this.#stampedBy = scenario.host ?? "client";
    this.#signal = options.signal;

    this.clock = new ScriptClock(scenario.title.normalize("NFKC"));
    this.mocks = new Mocks(scenario.world);
    this.tools = new ReplayTools(config, this.mocks);
    const conversation = new Conversation({ id, policy, eventsTo: options.eventsTo });
    this.host = new Interceptor({
      key,
      policy,
      conversation,
      runtime: this.clock.runtimeFor("host"),
      model: "scripted",
    });
    showDefinitions(this.host, this.tools.all);

    this.gate = new Gate({
      key,
      policy,
      tool: (name) => this.tools.tool(name, this.#scripted.reply),
      runtime: this.clock.runtimeFor("gate"),
      auditOnly: options.mode === "audit-only",
      isWatched: () => (this.#scripted.byHand || this.#scripted.approve === "ask") && (options.isWatched?.() ?? false),
      sabotage: {
        locksOff: options.locksOff,
        receiptOpens: options.mode === "trust-receipt" ? seemsToAskFor : undefined,
        swapArguments: () => this.#scripted.tampering?.swap,
      },
      audit: options.audit,
      pause: options.pause,
      onRecord: (record) => {
        this.shown.set(record.id, record);
        options.onRecord?.(record);
        this.changes.emit(record.id, record);
      },
    });
    this.#client = connectLocalClient({
      tools: () => publishedTools(config, this.tools.all),
      call: (request) => this.#receive!(request),
    });
  }

  take(event: ConversationEvent): void {
    this.host.conversation.add(event);
    this.tools.take(event);
  }

  /** Stamps a call and sends it through the client. The record is the real one, fit to paste from and not to show. */
  async call(tool: string, args: JsonObject, scripted: ScriptedCall): Promise<CallRecord> {
    const { tampering, retryHandle } = scripted;
    const { conversation } = this.host;
    const stampedBy = this.#stampedBy;
    const { callId, meta, settle } = this.host.stamp(tool, args, { stampedBy, tampering });
    const sent = this.#tamperer.send(callId, args, meta, tampering);

    let record: CallRecord | undefined;
    const known = {
      callId,
      stampedBy,
      conversation: this.#about,
      eventsTo: conversation.eventsTo,
      transport: "replay",
    };
    this.#receive = async (request) =>
      (record = await this.callDirectly({ ...request, ...known, userSaid: conversation.turn?.text }, scripted));
    const client = await this.#client;
    await client.callTool({ name: tool, ...sent, _meta: { ...sent._meta, ...(retryHandle && { retryHandle }) } });
    if (!record) throw new Error("The call did not reach the gate.");
    settle(outcomeOf(record));
    return record;
  }

  async callDirectly(request: CallRequest, scripted: ScriptedCall): Promise<CallRecord> {
    const { approve } = (this.#scripted = scripted);
    // With nobody at the panel, `ask` is answered with yes, so that the scenario plays to its end.
    const askPerson = approve === undefined ? undefined : async () => approve !== false;
    try {
      return await withOwnSignal(this.#signal, (signal) => this.gate.call({ ...request, askPerson, signal }));
    } finally {
      this.#scripted = {};
      this.mocks.nextFault = undefined;
    }
  }

  async close(): Promise<void> {
    await (await this.#client).close();
  }
}
