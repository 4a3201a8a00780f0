import { randomUUID } from "node:crypto";
import type { Config } from "../config/config.js";
import type { ConversationStore } from "../conversation/store.js";
import type { Gate } from "../gate/gate.js";
import { pastOf } from "../history/past.js";
import { resendInReplay } from "../history/resend.js";
import type { CallRecord } from "../record/record.js";
import { type PlayOptions, type Replay, play } from "../replay/play.js";
import type { ReplayGateOptions } from "../replay/replay-gate.js";
import { configFor } from "../replay/replay-tools.js";
import { lintScenario } from "../scenario/lint-scenario.js";
import { type Scenario, loadScenario } from "../scenario/scenario.js";
import type { JsonObject } from "../util/json.js";
import { OpenWork } from "../util/signals.js";
import { type InputError, throwIfErrors } from "../yaml/problem.js";
import { isBuiltIn } from "./built-in.js";
import type { Configs } from "./configs.js";
import { KEPT_REPLAYS } from "./gone-gate.js";

export interface Script {
  scenario: Scenario;
  config: Config;
  /** Set if the configuration on disk is broken, so that `config` is the last good one. */
  configError?: InputError;
}

interface Wait {
  file: string;
  callId: string;
}

interface ReplaysOptions extends Pick<ReplayGateOptions, "audit" | "onRecord" | "isWatched"> {
  store?: ConversationStore;
  /** `cutShort`: a person stopped it. */
  onEnded?: (conversationId: string, cutShort: boolean) => void;
  /** The conversations whose gates are kept have changed. */
  onGates?: (conversationIds: string[]) => void;
}

/** Plays scenarios into the workspace's history, and keeps the latest gates so that a person can still answer them. */
export class Replays {
  readonly #configs: Configs;
  readonly #options: ReplaysOptions;
  readonly #underWay = new OpenWork();
  readonly #gates = new Map<string, Gate>();
  readonly #ended: string[] = [];
  /** Denied calls that a person has approved since. Only a resend can still be their retry. */
  readonly #approved = new Map<string, CallRecord>();
  /** The replays that wait for a person, by the way to stop each. */
  readonly #waiting = new Map<AbortController, Wait>();

  constructor(configs: Configs, options: ReplaysOptions) {
    this.#configs = configs;
    this.#options = options;
  }

  gateOf(conversationId: string): Gate | undefined {
    return this.#gates.get(conversationId);
  }

  /** `own` is a configuration to use in place of a built-in one. */
  async load(file: string, own?: string): Promise<Script> {
    const scenario = loadScenario(file);
    const { running, error } = await this.#configs.open(
      own && isBuiltIn(scenario.configFile) ? own : scenario.configFile,
    );
    if (!running) throw error;
    const { config, tools } = await configFor(scenario, running);
    throwIfErrors(lintScenario(scenario, tools));
    return { scenario, config, configError: error };
  }

  play({ scenario, config }: Script, options: PlayOptions = {}): Promise<Replay> {
    return this.#keepingGate(config, options.signal, (ours) => {
      const onRecord = (record: CallRecord): void => {
        ours.onRecord?.(record);
        options.onRecord?.(record);
      };
      return play(scenario, config, { ...options, ...ours, onRecord });
    });
  }

  /** It may wait for the person without end, so it takes the place of one of the same scenario that still does. */
  playByHand(script: Script, tell: (callId: string | null) => void): Promise<Replay> {
    const { file } = script.scenario.yaml;
    this.stopWaiting((wait) => wait.file === file);
    const stopped = new AbortController();
    const onWaiting = (callId: string | null): void => {
      if (callId === null) this.#waiting.delete(stopped);
      else this.#waiting.set(stopped, { file, callId });
      tell(callId);
    };
    return this.play(script, { onWaiting, signal: stopped.signal }).finally(() => this.#waiting.delete(stopped));
  }

  stopWaiting(isInVain: (wait: Wait) => boolean): void {
    for (const [stopped, wait] of this.#waiting) if (isInVain(wait)) stopped.abort();
  }

  /** `unresolved` are the history's calls that hold identical ones back. */
  async resend(
    records: readonly CallRecord[],
    args: JsonObject,
    unresolved: readonly CallRecord[],
    own?: string,
  ): Promise<CallRecord> {
    const file = records.at(-1)?.conversation.scenario;
    if (file === undefined) throw new Error("This call's record does not name its scenario.");
    const { scenario, config } = await this.load(file, own);
    const last = records.at(-1)!;
    const underConfig = records.with(-1, { ...last, conversation: { ...last.conversation, config: config.file } });
    const past = pastOf(underConfig, this.#options.store, config);
    return this.#keepingGate(config, undefined, (ours) => {
      // A replay that is still under way may use its approval itself.
      const approved = [...this.#approved.values()].filter(
        ({ conversation }) => conversation.scenario === file && this.#ended.includes(conversation.id),
      );
      return resendInReplay(past, args, { scenario, config, unresolved, approved }, ours);
    });
  }

  stop(): Promise<void> {
    return this.#underWay.stop();
  }

  async #keepingGate<Result>(
    config: Config,
    stopped: AbortSignal | undefined,
    work: (options: PlayOptions) => Promise<Result>,
  ): Promise<Result> {
    const { store, onEnded, onGates, ...options } = this.#options;
    const conversationId = randomUUID();
    const eventsTo = store?.begin(conversationId, () => config.secrets);
    const onGate = (gate: Gate): void => {
      this.#gates.set(conversationId, gate);
      onGates?.([...this.#gates.keys()]);
    };
    const onRecord = (record: CallRecord): void => {
      if (record.approval?.state === "granted") this.#approved.set(record.id, record);
      else this.#approved.delete(record.id);
      options.onRecord?.(record);
    };
    try {
      return await this.#underWay.run(
        (signal) => work({ ...options, conversationId, eventsTo, onGate, onRecord, signal }),
        stopped,
      );
    } finally {
      this.#ended.push(conversationId);
      for (const oldest of this.#ended.splice(0, this.#ended.length - KEPT_REPLAYS)) this.#gates.delete(oldest);
      onGates?.([...this.#gates.keys()]);
      onEnded?.(conversationId, stopped?.aborted ?? false);
    }
  }
}
