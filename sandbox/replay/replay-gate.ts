// One replay's own world: fresh mocks, a host, a gate, and an MCP client between the two.
import type { Config } from "../config/config.js";
import { Gate, type GateOptions } from "../gate/gate.js";
import type { CallRequest } from "../gate/request.js";
import { Interceptor } from "../host/interceptor.js";
import { HostKey } from "../host/stamps.js";
import { type LocalClient, connectLocalClient } from "../mcp/server/local-client.js";
import { Mocks } from "../mocks/mocks.js";
import type { CallRecord, SwitchableCheck, Mode } from "../record/record.js";
import { publishedTools, showDefinitions } from "../runtime/tools.js";
import type { Scenario } from "../scenario/scenario.js";
import type { JsonObject } from "../util/json.js";
import { ReplayTools, requireMocksOnly } from "./replay-tools.js";
import { ScriptClock } from "./script-clock.js";
import { seemsToAskFor } from "./trust-receipt.js";

export interface ReplayGateOptions extends Pick<GateOptions, "audit" | "onRecord" | "pause"> {
  /** Cancels the call that is under way, and ends the replay. */
  signal?: AbortSignal;
  mode?: Mode;
  locksOff?: readonly SwitchableCheck[];
  /** Keeps this replay's calls apart from others in one history. Default: the scenario's name. */
  conversationId?: string;
  /** True while a person is looking at the panel, who can answer a step with `approve: ask`. */
  isWatched?: () => boolean;
}

export function isUnsafe({ mode, locksOff = [] }: ReplayGateOptions): boolean {
  return mode === "trust-receipt" || locksOff.length > 0;
}

/** What the script says about the call that is being made. */
export interface ScriptedCall {
  userSaid?: string;
  /** An MCP result to stand in for the tool's. */
  reply?: JsonObject;
  swap?: JsonObject;
  approve?: boolean | string;
}

export class ReplayGate {
  readonly clock: ScriptClock;
  readonly mocks: Mocks;
  readonly host: Interceptor;
  readonly gate: Gate;
  /** The current record of each call, in the order of the calls. */
  readonly records = new Map<string, CallRecord>();
  readonly tools: ReplayTools;
  readonly #client: Promise<LocalClient>;
  #scripted: ScriptedCall = {};
  #latest: CallRecord | undefined;

  constructor(scenario: Scenario, config: Config, options: ReplayGateOptions) {
    if (isUnsafe(options)) requireMocksOnly(scenario, config);
    const key = new HostKey();

    this.clock = new ScriptClock(scenario.title.normalize("NFKC"));
    this.mocks = new Mocks(scenario.world);
    this.tools = new ReplayTools(config, this.mocks);
    this.host = new Interceptor({
      key,
      policy: () => config,
      runtime: this.clock.runtimeFor("host"),
      model: "scripted",
    });
    showDefinitions(this.host, this.tools.all);

    const asksThePanel = (): boolean => this.#scripted.approve === "ask" && (options.isWatched?.() ?? false);
    this.gate = new Gate({
      key,
      policy: () => config,
      tool: (name) => this.tools.tool(name, this.#scripted.reply),
      runtime: this.clock.runtimeFor("gate"),
      auditOnly: options.mode === "audit-only",
      isWatched: asksThePanel,
      sabotage: {
        locksOff: options.locksOff,
        receiptOpens: options.mode === "trust-receipt" ? seemsToAskFor : undefined,
        swapArguments: () => this.#scripted.swap,
      },
      audit: options.audit,
      pause: options.pause,
      onRecord: (record) => {
        this.records.set(record.id, (this.#latest = record));
        options.onRecord?.(record);
      },
    });
    this.#client = connectLocalClient({
      gate: this.gate,
      tools: () => publishedTools(config, this.tools.all),
      conversation: {
        id: options.conversationId ?? scenario.name,
        kind: "replay",
        label: scenario.title,
        config: config.file,
        scenario: scenario.yaml.file,
      },
      transport: "replay",
      known: () => ({
        stampedBy: scenario.host,
        userSaid: this.#scripted.userSaid,
        askPerson: this.#scriptedPerson(),
        ...(options.signal && { signal: options.signal }),
      }),
    });
  }

  async call(params: JsonObject, scripted: ScriptedCall): Promise<CallRecord> {
    const before = this.records.size;
    this.#scripted = scripted;
    await (await this.#client).callTool(params);
    this.#scripted = {};
    this.mocks.nextFault = undefined;
    if (!this.#latest || this.records.size === before) throw new Error("The call did not reach the gate.");
    return this.#latest;
  }

  /** For a call that does not come through the client, as one that is sent again. */
  scripted(scripted: ScriptedCall): void {
    this.#scripted = scripted;
  }

  async close(): Promise<void> {
    await (await this.#client).close();
  }

  /** With nobody at the panel, `ask` is answered with yes, so that the scenario plays to its end. */
  #scriptedPerson(): CallRequest["askPerson"] {
    const { approve } = this.#scripted;
    return approve === undefined ? undefined : async () => approve !== false;
  }
}
