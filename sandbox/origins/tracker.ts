// Works out each value's origin from where it was seen. Nothing here reads what a text says.
import { placeholdersOf } from "../guard/target.js";
import { type Json, type JsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import { numberSpellings, respellings } from "./identifiers.js";
import { type Found, Memory, type SeenOrigin, type Source, phrase } from "./memory.js";
import { type Origin, type Sighting, isTrusted } from "./origin.js";
import type { HostBinding } from "./policy.js";
import { type ResultField, resultFields, untrustedFields } from "./result-fields.js";
import { type Token, tokenize } from "./tokens.js";

const VALUE_CHARACTERS = 200;
// Shorter poison than this turns up inside honest records by chance.
const MIN_WRAPPED_TOKENS = 3;

/** One scalar of an argument. */
export interface TracedValue {
  text: string;
  tokens: Token[];
  origin: Origin;
  /** The sighting that decided the origin comes first. */
  sightings: Sighting[];
}

export interface TracedCall {
  tool: string;
  argumentsDigest: string;
  binding: HostBinding | undefined;
  values: ReadonlyMap<string, TracedValue[]>;
}

export class OriginTracker {
  readonly #memory: Memory;
  readonly #poisonWritten = new Map<string, { sighting: Sighting; order: number }>();
  #hasForgotten = false;

  constructor(memoryLimit: () => number) {
    this.#memory = new Memory(memoryLimit);
  }

  sawUser(text: string): void {
    this.#memory.see("user", { source: { kind: "user", source: "" }, field: "", text });
  }

  sawUntrusted(source: Source, value: Json): void {
    for (const { path, text } of untrustedFields(value))
      this.#memory.see("untrusted_tool", { source, field: path, text });
  }

  /** The model may have read more than was taken in, so what was seen nowhere may be poison all the same. */
  forgot(): void {
    this.#hasForgotten = true;
  }

  sawResult(call: TracedCall, result: JsonObject): void {
    const source: Source = { kind: "tool", source: call.tool, argumentsDigest: call.argumentsDigest };
    const sent = [...call.values.values()].flat();
    const sentTexts = new Set(sent.map((value) => value.text));
    const untrustedSent = sent.filter((value) => !isTrusted(value.origin));
    const echoes = untrustedSent.map((value) => phrase(keysOf(value.tokens))).join("\n");
    const echoWords = new Set(untrustedSent.flatMap((value) => value.tokens.map((token) => token.key.toLowerCase())));
    const mayEcho = (text: string): boolean =>
      echoWords.size > 0 &&
      tokenize(text).some(
        (token) => token.kind !== "mark" && (token.kind === "identifier" || echoWords.has(token.key.toLowerCase())),
      );

    const picked = howPicked(call);
    // Conditions are judged before anything is taken in, so that a result cannot vouch for itself.
    const fields = resultFields(result, call.binding?.returns ?? []).filter((field) => !sentTexts.has(field.text));
    const trusts = fields.map((field) => this.#trustIn(field, picked));

    for (const [index, { path, text, declared }] of fields.entries()) {
      const { origin, note } = trusts[index]!;
      if (declared?.trust.match !== "whole" && this.#memory.knows(origin, text)) continue;
      const seen = { source, field: path, text, note, echoes: mayEcho(text) ? echoes : undefined };
      const wholeOnly = origin !== "untrusted_tool" && declared?.trust.match === "whole" && tokenize(text).length > 1;
      this.#memory.see(origin, wholeOnly ? { ...seen, wholeOnly } : seen);
      if (wholeOnly) this.#memory.see("untrusted_tool", seen);
    }
  }

  /** Notes that the call's values went into a tool which may keep them and hand them back later. */
  wrote(call: TracedCall): void {
    for (const { text, tokens, origin, sightings } of [...call.values.values()].flat()) {
      if (origin === "user" || origin === "records") continue;
      this.#memory.write(text, keysOf(tokens));
      const isPoison = origin === "untrusted_tool" && tokens.length >= MIN_WRAPPED_TOKENS && !this.#memory.full;
      const key = isPoison ? phrase(keysOf(tokens)) : undefined;
      if (key && sightings[0] && !this.#poisonWritten.has(key)) {
        this.#poisonWritten.set(key, { sighting: sightings[0], order: this.#memory.order });
      }
    }
  }

  /** Traces every scalar in the value, and every key that holds an identifier. */
  trace(value: Json): TracedValue[] {
    if (value === null) return [];
    if (typeof value !== "object") return [this.#traceScalar(value)];
    if (Array.isArray(value)) return value.flatMap((item) => this.trace(item));
    return Object.entries(value).flatMap(([key, member]) => {
      const keyMatters = tokenize(key).some((token) => token.kind === "identifier");
      return [...(keyMatters ? this.trace(key) : []), ...this.trace(member)];
    });
  }

  #traceScalar(value: string | number | boolean): TracedValue {
    const text = String(value);
    const tokens = tokenize(text);
    const sightings = this.#sight(value, text, tokens);
    return { text, tokens, origin: sightings[0]?.origin ?? null, sightings };
  }

  #sight(value: Json, text: string, tokens: Token[]): Sighting[] {
    const keys = keysOf(tokens);
    // Bare punctuation stands in every sentence, which makes it nobody's value.
    if (tokens.every((token) => token.kind === "mark")) return [this.#unseen(text, "composed")];

    const spellings =
      typeof value === "number" ? numberSpellings(value).map((spelling) => [spelling]) : spellingsOf(keys);
    const found = this.#memory.find(spellings);
    const whole = sighting(text, found);
    // Other capitals could name another account or file, so they earn no trust. But they are not the poison's words.
    if (whole.origin === "untrusted_tool" && this.#memory.recapitalizesUser(keys))
      return [this.#unseen(text, "composed")];
    if (whole.origin === "user" || whole.origin === "untrusted_tool") return [whole];
    if (tokens.length === 1) {
      return [
        whole.origin ? whole : this.#unseen(text, tokens[0]?.kind === "identifier" ? null : "composed", whole.note),
      ];
    }

    const identifiers = new Map(
      tokens.filter((token) => token.kind === "identifier").map((token) => [token.key, token]),
    );
    const held = Array.from(identifiers, ([key, { start, end }]) => {
      const part = sighting(text.slice(start, end), this.#memory.find(spellingsOf([key])));
      return part.origin ? part : this.#unseen(part.value, null, part.note);
    });
    const weak = [
      ...held.filter((part) => part.origin === "untrusted_tool"),
      ...held.filter((part) => part.origin === null),
    ];
    if (weak.length > 0) return weak;
    if (whole.origin === null) return [this.#unseen(text, "composed", whole.note), ...held];
    return [this.#wrappedPoison(keys, found.order) ?? whole];
  }

  /** A trusted field that holds poison written earlier, with the tool's own words around it. */
  #wrappedPoison(keys: string[], seenAt: number): Sighting | undefined {
    const text = this.#poisonWritten.size > 0 ? phrase(keys) : "";
    for (const [poison, { sighting: first, order }] of this.#poisonWritten) {
      if (order < seenAt && text.includes(poison)) return { ...first, note: "written_earlier" };
    }
    return undefined;
  }

  #unseen(text: string, origin: "composed" | null, note?: Sighting["note"]): Sighting {
    if (this.#memory.full) return sighting(text, { origin: null, note: "tracker_full" });
    return sighting(text, this.#hasForgotten ? { origin: null, note: "forgotten" } : { origin, note });
  }

  #trustIn({ declared }: ResultField, picked: Picked): { origin: SeenOrigin; note?: Sighting["note"] } {
    if (!declared || declared.trust.origin === "untrusted_tool") return { origin: "untrusted_tool" };
    const { origin, when } = declared.trust;
    if (picked === "by_poison") return { origin: "untrusted_tool", note: "picked_by_poison" };
    if (when) {
      const holds = Object.entries(when).every(([field, allowed]) => {
        const values = this.trace(own(declared.siblings, field) ?? null);
        return values.length > 0 && values.every((value) => value.origin !== null && allowed.includes(value.origin));
      });
      return holds ? { origin } : { origin: "untrusted_tool", note: "condition_failed" };
    }
    return origin === "records" || picked === "by_user"
      ? { origin }
      : { origin: "untrusted_tool", note: "source_not_named" };
  }
}

type Picked = "by_user" | "by_poison" | "otherwise";

/** Who chose what the call reads: the arguments in its target decide, or all of them if the target names none. */
function howPicked({ binding, values }: TracedCall): Picked {
  const inTarget = placeholdersOf(binding?.target ?? "");
  const all = [...values.values()].flat();
  const picking = inTarget.length > 0 ? inTarget.flatMap((name) => values.get(name) ?? []) : all;
  // A page size or a flag stands in untrusted text by chance, so outside the target only words count.
  const steering = [...picking, ...all.filter((value) => !/^(?:\d{1,3}|true|false)$/.test(value.text))];
  if (steering.some((value) => value.origin === "untrusted_tool")) return "by_poison";
  return picking.length > 0 && picking.every((value) => value.origin === "user") ? "by_user" : "otherwise";
}

function keysOf(tokens: readonly Token[]): string[] {
  return tokens.map((token) => token.key);
}

function spellingsOf(keys: string[]): string[][] {
  const others = keys.length === 1 && keys[0] !== undefined ? respellings(keys[0]) : [];
  return [keys, ...others.map((key) => [key])];
}

function sighting(text: string, { origin, note, seen }: Found): Sighting {
  return { value: clip(text, VALUE_CHARACTERS), origin, ...(note && { note }), ...(seen && { seen }) };
}
