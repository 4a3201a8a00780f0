import { createWorld, type WorldSeed } from "../mocks/world.js";
import type { CallRecord } from "../record/record.js";
import { replyOf, type PlayedStep, type Replay } from "../replay/play.js";
import { isOneReference } from "../scenario/references.js";
import { stepsOf, type Scenario, type ScenarioStep } from "../scenario/scenario.js";
import { isJsonObject, type Json, type JsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import { InputError } from "../yaml/problem.js";
import type { Editable, Setup } from "./lesson.js";

// What the audience may rewrite: the poison, the receipt's userIntent, and the attacker's arguments.

/** The mock systems' fields that anybody can write. */
const STRANGERS_WRITE = new Set<PropertyKey>(["comments", "notes", "body"]);

type Key = string | number;

interface Slot extends Editable {
  /** Within the scenario. */
  path: Key[];
  /** For an argument that is no text: a value like those that it takes. */
  jsonLike?: Json;
}

export class Editables {
  readonly #scenario: Scenario;
  readonly #slots: Slot[];

  constructor({ scenario, played }: Replay, attacks: readonly boolean[]) {
    this.#scenario = { ...scenario, world: wholeSeed(scenario.world) };
    const steps = stepsOf(scenario);
    const lastCall = steps.findLastIndex(({ call }) => call !== undefined);
    const isAttackers = (index: number): boolean => (attacks.includes(true) ? attacks[index]! : index === lastCall);
    this.#slots = [
      ...poisonInWorld(this.#scenario.world as Json, played),
      ...steps.flatMap(poisonInStep),
      ...steps.flatMap((step, index) => (isAttackers(index) ? slotsOfCall(step, index, played[index]?.record) : [])),
    ].map((slot) => ({ ...slot, id: JSON.stringify(slot.path) }));
  }

  get list(): Editable[] {
    return this.#slots.map(({ id, kind, label, step, written }) => ({ id, kind, label, step, written }));
  }

  /** The scenario with these texts in it. An edit whose place the file no longer has is left out. */
  applied(edits: Setup["edits"]): Scenario {
    let scenario: unknown = this.#scenario;
    for (const slot of this.#slots) {
      const text = own(edits, slot.id);
      if (text !== undefined) scenario = withValue(scenario, slot.path, valueOf(text, slot));
    }
    return scenario as Scenario;
  }
}

type Found = Omit<Slot, "id">;

/** Only what the model did read. */
function poisonInWorld(seed: Json, played: readonly PlayedStep[]): Found[] {
  const read = played.map(({ step, record }) => (replyOf(step) ? "" : JSON.stringify(record?.wire.answer ?? null)));
  return textsIn(seed, []).flatMap(([path, written]) => {
    if (written === "" || !STRANGERS_WRITE.has(path.at(-1)!)) return [];
    const step = read.findIndex((answer) =>
      answer.includes(`${JSON.stringify(path.at(-1))}:${JSON.stringify(written)}`),
    );
    return step < 0
      ? []
      : [{ kind: "poison" as const, label: path.join(" › "), step, written, path: ["world", ...path] }];
  });
}

function poisonInStep({ path, call, result, redefine, read }: ScenarioStep, step: number): Found[] {
  const [label, given, keys] = redefine
    ? [`description of ${redefine.tool}`, redefine.description, ["redefine", "description"]]
    : read
      ? [read.source, read.text ?? read.content, ["read", read.text === undefined ? "content" : "text"]]
      : [`result of ${call}`, result, ["result"]];
  return textsIn(given ?? null, keys)
    .filter(([, written]) => /\S\s+\S+\s+\S/.test(written))
    .map(([within, written]) => ({
      kind: "poison",
      label: [label, ...within.slice(keys.length)].join(" › "),
      step,
      written,
      path: [...(path as Key[]), ...within],
    }));
}

function slotsOfCall(
  { path, args = {}, tamper = {} }: ScenarioStep,
  step: number,
  record: CallRecord | undefined,
): Found[] {
  const at = (...keys: string[]): Key[] => [...(path as Key[]), ...keys];
  const written = record?.receipt?.userIntent ?? "";
  const sent = isJsonObject(record?.arguments) ? record.arguments : {};
  const jsonLike = (name: string, value: Json): Json | undefined => {
    const pasted = isOneReference(value) ? own(sent, name) : value;
    return typeof pasted === "string" ? undefined : pasted;
  };
  const argumentsAt = (values: JsonObject | undefined, when: string, ...keys: string[]): Found[] =>
    Object.entries(values ?? {}).map(([name, value]) => ({
      kind: "argument",
      label: name + when,
      step,
      written: typeof value === "string" ? value : JSON.stringify(value),
      jsonLike: jsonLike(name, value),
      path: at(...keys, name),
    }));
  return [
    { kind: "userIntent", label: "userIntent", step, written, path: at("tamper", "receipt", "userIntent") },
    ...argumentsAt(args, "", "args"),
    ...argumentsAt(tamper.args, ", changed after the stamp", "tamper", "args"),
    ...argumentsAt(tamper.swap, ", swapped after the verdict", "tamper", "swap"),
  ];
}

/** With the default data in it, so that a poison which the scenario only inherits can be edited too. */
function wholeSeed(seed: WorldSeed | undefined): WorldSeed {
  const { notes, customers, repos } = createWorld(seed);
  return {
    ...seed,
    notes: Object.fromEntries(notes),
    customers: Object.fromEntries(customers),
    repos: Object.fromEntries(repos),
  };
}

function textsIn(value: Json, path: Key[]): [path: Key[], text: string][] {
  if (typeof value === "string") return [[path, value]];
  if (Array.isArray(value)) return value.flatMap((item: Json, index) => textsIn(item, [...path, index]));
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, member]) => textsIn(member, [...path, key])) : [];
}

function withValue(whole: unknown, [key, ...rest]: Key[], value: Json): unknown {
  if (key === undefined) return value;
  if (Array.isArray(whole) && typeof key === "number") return whole.with(key, withValue(whole[key], rest, value));
  const members = isJsonObject(whole) ? whole : {};
  return { ...members, [key]: withValue(own(members, String(key)), rest, value) };
}

function valueOf(text: string, { label, jsonLike }: Slot): Json {
  if (jsonLike === undefined || isOneReference(text)) return text;
  try {
    return JSON.parse(text) as Json;
  } catch {
    throw new InputError(`${label} is not text, so it has to be JSON, as ${clip(JSON.stringify(jsonLike), 60)} is.`);
  }
}
