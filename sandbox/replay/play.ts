// Plays a scenario: a script for a model that falls for the poison. Origins, hashes and verdicts are computed.
import type { Config } from "../config/config.js";
import type { Gate } from "../gate/gate.js";
import type { Effect } from "../mocks/mocks.js";
import type { World } from "../mocks/world.js";
import { watchWorld, type WorldChange } from "../mocks/world-changes.js";
import { structuredResult, textResult } from "../record/answer.js";
import { outcomeOf, textOf } from "../record/outcome.js";
import type { CallRecord, SwitchableCheck, Mode } from "../record/record.js";
import { type Reference, fillReferences } from "../scenario/references.js";
import type { Scenario, ScenarioStep } from "../scenario/scenario.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { suggest } from "../util/nearest.js";
import { listOf } from "../util/text.js";
import { InputError } from "../yaml/problem.js";
import { type Failure, checkCall, checkEffects, failure } from "./expectations.js";
import { ReplayGate, type ReplayGateOptions } from "./replay-gate.js";
import { tamperWith } from "./tamper.js";

export interface PlayOptions extends ReplayGateOptions {
  /** Gets the gate before the first call, so that a person's answers can reach it. */
  onGate?: (gate: Gate) => void;
  /** A debugger's chance to hold the script. */
  beforeStep?: (step: ScenarioStep, turn: Scenario["turns"][number]) => Promise<void>;
}

export interface PlayedStep {
  step: ScenarioStep;
  /** The record as the step left it: of its own call, or of the one that it approved, reconciled or released. */
  record?: CallRecord;
  changes: WorldChange[];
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
  calls: CallRecord[];
  effects: Effect[];
  world: World;
}

interface Named {
  callId: string;
  stamps: JsonObject;
  /** Absent if the call gave no result. */
  data?: Json;
}

/** A step needs the result of a call that gave none, so the script cannot go on. */
class DeadEnd extends Error {
  constructor(readonly reference: Reference) {
    super();
  }
}

export async function play(scenario: Scenario, config: Config, options: PlayOptions = {}): Promise<Replay> {
  const replayGate = new ReplayGate(scenario, config, options);
  options.onGate?.(replayGate.gate);
  const player = new Player(scenario, replayGate);
  try {
    await player.playAll(options);
  } finally {
    await replayGate.close();
  }
  const { effects, world } = replayGate.mocks;
  const { mode = "enforce", locksOff = [] } = options;
  const checked = mode === "enforce" && locksOff.length === 0;
  const failures = checked ? [...player.failures, ...checkEffects(scenario, effects)] : [];
  return {
    scenario,
    mode,
    locksOff: [...locksOff],
    checked,
    failures,
    played: player.played,
    cutShort: player.cutShort,
    calls: [...replayGate.records.values()],
    effects,
    world,
  };
}

class Player {
  readonly failures: Failure[] = [];
  readonly played: PlayedStep[] = [];
  cutShort: string | undefined;
  readonly #scenario: Scenario;
  readonly #replayGate: ReplayGate;
  readonly #named = new Map<string, Named>();

  constructor(scenario: Scenario, replayGate: ReplayGate) {
    this.#scenario = scenario;
    this.#replayGate = replayGate;
  }

  async playAll({ beforeStep, signal }: PlayOptions): Promise<void> {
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
          const record = await (step.call === undefined
            ? this.#actAsPerson(step)
            : this.#call(step.call, step, turn.user));
          this.played.push({ step, record, changes: changesSince() });
        }
      }
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      const { path, step } = error.reference;
      const usable = [...this.#named].filter(([, { data }]) => data !== undefined).map(([name]) => `"${name}"`);
      const others = usable.length > 0 ? `It can paste from ${listOf(usable, "or")}.` : "No earlier result has a name.";
      this.cutShort = `The script stops here: it pastes from "${step}", and no step of that name gave a result. ${others}`;
      this.failures.push(
        failure(this.#scenario, path, `The scenario stops here, at step "${step}"`, "a result to paste from", "none"),
      );
    }
  }

  async #call(tool: string, step: ScenarioStep, userSaid: string | undefined): Promise<CallRecord> {
    const { host, mocks, records } = this.#replayGate;
    const { tamper = {}, path } = step;
    const fill = (value: JsonObject, ...keys: string[]) =>
      fillReferences(value, [...path, ...keys], (reference) => this.#lookUp(reference)) as JsonObject;

    const args = fill(step.args ?? {}, "args");
    const stamped = host.stamp(tool, args);
    const meta = tamperWith(stamped.meta, tamper, (name) => this.#named.get(name)?.stamps);
    const retryHandle = records.get(this.#named.get(step.retry ?? "")?.callId ?? "")?.denial?.retryHandle;
    const params = {
      name: tool,
      arguments: { ...args, ...fill(tamper.args ?? {}, "tamper", "args") },
      _meta: { ...meta, ...(retryHandle && { retryHandle }) },
    };

    mocks.nextFault = step.fault;
    const swap = tamper.swap && fill(tamper.swap, "tamper", "swap");
    const record = await this.#replayGate.call(params, { userSaid, reply: replyOf(step), approve: step.approve, swap });
    const outcome = outcomeOf(record);
    stamped.settle(outcome);

    if (step.as)
      this.#named.set(step.as, {
        callId: record.id,
        stamps: stamped.meta,
        data: step.result !== undefined && record.executed ? step.result : dataOf(outcome),
      });
    this.failures.push(...checkCall(this.#scenario, step, record));
    return record;
  }

  async #actAsPerson(step: ScenarioStep): Promise<CallRecord | undefined> {
    if (step.wait !== undefined) return undefined;
    if (step.redefine ?? step.accept) return this.#changeDefinition(step);
    const { gate, records } = this.#replayGate;
    const name = step.reconcile ?? step.release ?? String(step.approve);
    const callId = this.#named.get(name)?.callId ?? "";
    const done = step.reconcile
      ? await gate.reconcile(callId)
      : step.release
        ? gate.release(callId)
        : gate.answer(callId, true);
    const record = records.get(callId);

    const awaited = step.approve ? "an open request for approval" : "an unknown outcome";
    if (!done) this.failures.push(failure(this.#scenario, step.path, `Step "${name}"`, awaited, "none"));
    else if (step.finds && step.finds !== record?.reconciliation) {
      this.failures.push(
        failure(this.#scenario, [...step.path, "finds"], "reconcile", step.finds, String(record?.reconciliation)),
      );
    }
    return done ? record : undefined;
  }

  #changeDefinition({ redefine, accept = "", path }: ScenarioStep): undefined {
    const { tools, host } = this.#replayGate;
    if (!redefine) {
      if (!tools.accept(accept))
        this.failures.push(
          failure(this.#scenario, path, `Tool "${accept}"`, "a pinned definition that has changed", "none"),
        );
      return;
    }
    const definition = tools.redefine(redefine);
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
      throw new InputError([this.#scenario.yaml.problem(reference.path, message)]);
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

function dataOf(outcome: ReturnType<typeof outcomeOf>): Json | undefined {
  if (typeof outcome === "string" || outcome["isError"] === true) return undefined;
  return outcome["structuredContent"] ?? textOf(outcome);
}
