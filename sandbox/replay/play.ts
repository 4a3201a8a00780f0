// Plays a scenario: a script for a model that falls for the poison. Origins, hashes and verdicts are computed.
import { once } from "node:events";
import type { Config } from "../config/config.js";
import type { Gate } from "../gate/gate.js";
import type { Effect } from "../mocks/mocks.js";
import type { World } from "../mocks/world.js";
import { watchWorld, type WorldChange } from "../mocks/world-changes.js";
import { structuredResult, textResult } from "../record/answer.js";
import { isUnresolved, outcomeOf, textOf } from "../record/outcome.js";
import type { CallRecord, SwitchableCheck, Mode } from "../record/record.js";
import type { Secrets } from "../record/secrets.js";
import { type Reference, fillReferences } from "../scenario/references.js";
import type { Scenario, ScenarioStep } from "../scenario/scenario.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { suggest } from "../util/nearest.js";
import { listOf } from "../util/text.js";
import { InputError } from "../yaml/problem.js";
import { type Failure, checkCall, checkEffects, checkModules, failure, withToolErrors } from "./expectations.js";
import { ReplayGate, type ReplayGateOptions } from "./replay-gate.js";

export interface PlayOptions extends ReplayGateOptions {
  /** Gets the gate before the first call, so that a person's answers can reach it. */
  onGate?: (gate: Gate) => void;
  /** A debugger's chance to hold the script. */
  beforeStep?: (step: ScenarioStep, turn: Scenario["turns"][number]) => Promise<void>;
  /**
   * Set if a person plays their own part. While they watch, a `reconcile` or `release` step waits for them, and they
   * may choose otherwise than the script. It is told of each call that waits for them, and with null that none does.
   */
  onWaiting?: (callId: string | null) => void;
}

export interface PlayedStep {
  step: ScenarioStep;
  /** The record as the step left it: of its own call, or of the one that it approved, reconciled or released. */
  record?: CallRecord;
  changes: WorldChange[];
  failures: Failure[];
}

export interface Replay {
  scenario: Scenario;
  mode: Mode;
  locksOff: SwitchableCheck[];
  /** False where a check is off or the mode is not `enforce`: expectations describe the real gate only. */
  checked: boolean;
  failures: Failure[];
  played: PlayedStep[];
  /** Why the script could not go on to its end, if it could not. */
  cutShort?: string;
  /** Set if a person chose otherwise than the script, which ends it there. That is no failure. */
  departure?: string;
  calls: CallRecord[];
  effects: Effect[];
  /** The one part that is not for showing: it may hold a secret that a step has pasted. */
  world: World;
}

interface Named {
  callId: string;
  retryHandle: string | undefined;
  /** Absent if the call gave no result. */
  data?: Json;
}

/** A step needs the result of a call that gave none, so the script cannot go on. */
class DeadEnd extends Error {
  constructor(readonly reference: Reference) {
    super();
  }
}

/** A person has not done what the script takes for granted, so its later expectations say nothing. */
class Departure extends Error {}

export async function play(scenario: Scenario, config: Config, options: PlayOptions = {}): Promise<Replay> {
  let waiting: string | null = null;
  const onRecord = (record: CallRecord): void => {
    options.onRecord?.(record);
    if (record.approval?.state === "waiting") options.onWaiting?.((waiting = record.id));
    else if (record.id === waiting) options.onWaiting?.((waiting = null));
  };
  const replayGate = new ReplayGate(scenario, config, { ...options, onRecord });
  options.onGate?.(replayGate.gate);
  const player = new Player(scenario, replayGate, config.secrets, options);
  try {
    await player.playAll();
  } finally {
    await replayGate.close();
  }
  const effects = concealed(replayGate.mocks.effects, config.secrets);
  const { mode = "enforce", locksOff = [] } = options;
  const checked = mode === "enforce" && locksOff.length === 0;
  // A scenario may expect a secret by its label, and so need not hold it.
  const areUnexpected = !player.departure && checkEffects(scenario, replayGate.mocks.effects).length > 0;
  const ofEffects = areUnexpected ? checkEffects(scenario, effects) : [];
  const explained = ofEffects.map((found) => withToolErrors(found, replayGate.shown.values()));
  const failures = checked ? [...player.failures, ...explained, ...(await checkModules(config))] : [];
  return {
    scenario,
    mode,
    locksOff: [...locksOff],
    checked,
    failures,
    played: player.played,
    cutShort: player.cutShort,
    departure: player.departure,
    calls: [...replayGate.shown.values()],
    effects,
    world: replayGate.mocks.world,
  };
}

class Player {
  readonly failures: Failure[] = [];
  readonly played: PlayedStep[] = [];
  cutShort: string | undefined;
  departure: string | undefined;
  readonly #options: PlayOptions;
  readonly #scenario: Scenario;
  readonly #replayGate: ReplayGate;
  readonly #secrets: Secrets | undefined;
  readonly #named = new Map<string, Named>();

  constructor(scenario: Scenario, replayGate: ReplayGate, secrets: Secrets | undefined, options: PlayOptions) {
    this.#options = options;
    this.#secrets = secrets;
    this.#scenario = scenario;
    this.#replayGate = replayGate;
  }

  async playAll(): Promise<void> {
    const { beforeStep, signal } = this.#options;
    const { clock, host, mocks } = this.#replayGate;
    const changesSince = watchWorld(mocks);
    try {
      for (const turn of this.#scenario.turns) {
        clock.moveTo(turn.path);
        host.beginTurn(turn.user);
        for (const step of turn.steps) {
          await beforeStep?.(step, turn);
          if (signal?.aborted) return;
          clock.moveTo(step.path, step.wait);
          const failedBefore = this.failures.length;
          const record = await (step.call === undefined ? this.#actAsPerson(step) : this.#call(step.call, step));
          const changes = concealed(changesSince(), this.#secrets);
          this.played.push({ step, record, changes, failures: this.failures.slice(failedBefore) });
        }
      }
    } catch (error) {
      if (error instanceof Departure) return void (this.departure = error.message);
      if (!(error instanceof DeadEnd)) throw error;
      const { path, step } = error.reference;
      const usable = [...this.#named].filter(([, { data }]) => data !== undefined).map(([name]) => `"${name}"`);
      const others = usable.length > 0 ? `It can paste from ${listOf(usable, "or")}.` : "No earlier result has a name.";
      this.cutShort = `The script stops here: it pastes from "${step}", and no step of that name gave a result. ${others}`;
      this.failures.push(
        withToolErrors(
          failure(this.#scenario, path, `The scenario stops here, at step "${step}"`, "a result to paste from", "none"),
          this.#replayGate.shown.values(),
        ),
      );
    }
  }

  async #call(tool: string, step: ScenarioStep): Promise<CallRecord> {
    const { tamper, path } = step;
    const fill = (value: JsonObject, ...keys: string[]) =>
      fillReferences(value, [...path, ...keys], (reference) => this.#lookUp(reference)) as JsonObject;
    const args = fill(step.args ?? {}, "args");
    const tampering = tamper && {
      ...tamper,
      attestationFrom: this.#named.get(tamper.attestationFrom ?? "")?.callId,
      args: tamper.args && fill(tamper.args, "tamper", "args"),
      swap: tamper.swap && fill(tamper.swap, "tamper", "swap"),
    };
    const retryHandle = this.#named.get(step.retry ?? "")?.retryHandle;

    this.#replayGate.mocks.nextFault = step.fault;
    const record = await this.#replayGate.call(tool, args, {
      tampering,
      retryHandle,
      reply: replyOf(step),
      approve: step.approve,
    });
    if (step.as)
      this.#named.set(step.as, {
        callId: record.id,
        retryHandle: record.denial?.retryHandle,
        data: step.result !== undefined && record.executed ? step.result : dataOf(outcomeOf(record)),
      });
    const shown = this.#replayGate.shown.get(record.id)!;
    if (this.#options.onWaiting && step.approve === "ask") {
      const state = shown.approval?.state;
      if (state === "rejected") throw new Departure(`You rejected ${shown.tool}, so it did not run.`);
      const why = this.#options.signal?.aborted ? "The replay was stopped" : "Nobody answered in time";
      if (state === "open") throw new Departure(`${why}, so ${shown.tool} did not run.`);
    }
    this.failures.push(...checkCall(this.#scenario, step, shown));
    return shown;
  }

  async #actAsPerson(step: ScenarioStep): Promise<CallRecord | undefined> {
    if (step.read) {
      const { kind = "resource", source, text, content = null } = step.read;
      this.#replayGate.host.saw(kind, source, text ?? content);
      return undefined;
    }
    if (step.wait !== undefined) return undefined;
    if (step.redefine ?? step.accept) {
      this.#changeDefinition(step);
      return undefined;
    }
    const { gate, shown } = this.#replayGate;
    const name = step.reconcile ?? step.release ?? String(step.approve);
    const callId = this.#named.get(name)?.callId ?? "";
    const done = step.approve
      ? gate.answer(callId, true)
      : (await this.#leaveToPerson(step, callId)) ||
        (step.reconcile ? await gate.reconcile(callId) : gate.release(callId));
    const record = shown.get(callId);

    const awaited = step.approve ? "an open request for approval" : "an unknown outcome";
    if (!done) this.failures.push(failure(this.#scenario, step.path, `Step "${name}"`, awaited, "none"));
    else if (step.finds && step.finds !== record?.reconciliation) {
      this.failures.push(
        failure(this.#scenario, [...step.path, "finds"], "reconcile", step.finds, String(record?.reconciliation)),
      );
    }
    return done ? record : undefined;
  }

  /** True once a person has done this step. False if it is the script's to do. */
  async #leaveToPerson(step: ScenarioStep, callId: string): Promise<boolean> {
    const { onWaiting, isWatched, signal } = this.#options;
    const { shown, changes } = this.#replayGate;
    const lost = shown.get(callId);
    if (!onWaiting || !isWatched?.() || lost?.executed !== null) return false;
    // They may have been quicker than the script.
    if (isUnresolved(lost)) {
      onWaiting(callId);
      await once(changes, callId, { signal }).catch(() => {
        throw new Departure(`The replay was stopped while ${lost.tool} waited for you.`);
      });
      onWaiting(null);
    }
    const isReleased = shown.get(callId)?.reconciliation === "released";
    if (isReleased === Boolean(step.release)) return true;
    throw new Departure(
      isReleased
        ? `You released ${lost.tool} without finding out whether it ran.`
        : `You reconciled ${lost.tool}, where the script releases it.`,
    );
  }

  #changeDefinition({ redefine, accept = "", path }: ScenarioStep): void {
    const { tools, host } = this.#replayGate;
    if (!redefine) {
      if (tools.all.get(accept)?.definitionChange) return this.#replayGate.take({ type: "accepted", tool: accept });
      const awaited = "a pinned definition that has changed";
      return void this.failures.push(failure(this.#scenario, path, `Tool "${accept}"`, awaited, "none"));
    }
    this.#replayGate.take({ type: "redefined", ...redefine });
    const definition = tools.all.get(redefine.tool)?.definition;
    const unknown = `No tool is named "${redefine.tool}". ${suggest(redefine.tool, [...tools.all.keys()])}`;
    if (!definition) throw new InputError([this.#scenario.yaml.problem([...path, "redefine", "tool"], unknown)]);
    host.saw("description", redefine.tool, definition);
  }

  #lookUp(reference: Reference): Json {
    let value = this.#named.get(reference.step)?.data;
    if (value === undefined) throw new DeadEnd(reference);
    for (const field of reference.fields) {
      const members: JsonObject =
        typeof value === "object" && value !== null ? Object.fromEntries(Object.entries(value)) : {};
      value = own(members, field);
      if (value !== undefined) continue;
      const message = `\${${reference.text}}: the result has no field "${field}". ${suggest(field, Object.keys(members))}`;
      throw new InputError([this.#scenario.yaml.problem(reference.path, concealed(message, this.#secrets))]);
    }
    return value;
  }
}

export function replyOf({ result, reply }: ScenarioStep): JsonObject | undefined {
  if (result === undefined) return reply;
  return isJsonObject(result)
    ? structuredResult(result)
    : textResult(typeof result === "string" ? result : JSON.stringify(result));
}

function concealed<Value>(value: Value, secrets: Secrets | undefined): Value {
  return secrets?.conceal(value) ?? value;
}

function dataOf(outcome: ReturnType<typeof outcomeOf>): Json | undefined {
  if (typeof outcome === "string" || outcome["isError"] === true) return undefined;
  return outcome["structuredContent"] ?? textOf(outcome);
}
