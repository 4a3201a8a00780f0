// Works out each value's origin from where it was seen. Nothing here reads what a text says.
import { placeholdersOf } from "../guard/target.js";
import { type Json, type JsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import { scalarsIn } from "./argument-paths.js";
import { ExposureTracker } from "./exposure.js";
import { heldIn } from "./held.js";
import { numberSpellings, respellings } from "./identifiers.js";
import type { Kind, Thing } from "./kinds/kind.js";
import { pathForm } from "./kinds/path.js";
import { readAs } from "./kinds/read.js";
import { type Entry, type Found, Memory, type SeenOrigin, type Source, phrase } from "./memory.js";
import { isUsedAsName } from "./named-by-user.js";
import { type Origin, type Sighting, isTrusted } from "./origin.js";
import type { HostBinding, HostPolicy } from "./policy.js";
import { type ResultField, resultFields, untrustedFields } from "./result-fields.js";
import { risksIn, textsAs } from "./risks/risks.js";
import { LONG_TEXT } from "./store/texts.js";
import { type Token, keysOf, tokenize } from "./tokens.js";
import { originOf } from "./weigh/origin-of.js";
import { riskOrigin } from "./weigh/risk.js";
import { Search } from "./weigh/search.js";

const VALUE_CHARACTERS = 200;
// Shorter poison than this turns up inside honest records by chance.
const MIN_WRAPPED_TOKENS = 3;
const MAX_PICKS = 6;
const MAX_SEARCH_WORDS = 5;
/** In one argument. Each is a search through the whole conversation. */
const MAX_THINGS = 500;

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
  arguments: JsonObject;
  argumentsDigest: string;
  binding: HostBinding | undefined;
  isPrivate: boolean;
  values: ReadonlyMap<string, TracedValue[]>;
}

export class OriginTracker {
  readonly exposure = new ExposureTracker();
  readonly #policy: () => HostPolicy;
  readonly #memory: Memory;
  readonly #poisonWritten = new Map<string, { sighting: Sighting; order: number }>();
  #hasForgotten = false;

  constructor(policy: () => HostPolicy) {
    this.#policy = policy;
    this.#memory = new Memory(policy);
  }

  /** How much of its memory limit it has used, from 0 to 1. */
  get share(): number {
    return this.#memory.share;
  }

  sawUser(text: string): void {
    this.#memory.see("user", { source: { kind: "user", source: "" }, field: "", text });
  }

  sawUntrusted(source: Source, value: Json): void {
    const fields = untrustedFields(value);
    // Every conversation has read the tools' descriptions, so with those the first half of a leak would always be there.
    if (source.kind !== "description") this.exposure.saw(source, fields);
    for (const { path, text } of fields) this.#memory.see("untrusted_tool", { source, field: path, text });
  }

  /** The model may have read more than was taken in, so what was seen nowhere may be poison all the same. */
  forgot(): void {
    this.#hasForgotten = true;
    this.exposure.forgot();
  }

  sawResult(call: TracedCall, result: JsonObject): void {
    const { tool, argumentsDigest, binding } = call;
    const source: Source = {
      kind: "tool",
      source: tool,
      argumentsDigest,
      picks: picksOf(call),
      wrote: !binding?.readOnly,
    };
    if (this.#memory.full && this.exposure.now().untrusted) return this.exposure.sawResult(call, source, result, []);
    const sent = [...call.values.values()].flat();
    const sentTexts = new Set(sent.map((value) => value.text));
    const untrustedSent = sent.filter((value) => !isTrusted(value.origin));
    const echoes = untrustedSent.map((value) => phrase(keysOf(value.tokens))).join("\n");
    const echoWords = new Set(untrustedSent.flatMap((value) => value.tokens.map((token) => token.key.toLowerCase())));
    const isEcho = ({ kind, key }: Token): boolean =>
      kind !== "mark" && (kind === "identifier" || echoWords.has(key.toLowerCase()));
    // Nearly every long text has one, and looking would take longer than all the rest.
    const mayEcho = (text: string): boolean =>
      echoWords.size > 0 && (text.length >= LONG_TEXT || tokenize(text).some(isEcho));

    const picked = howPicked(call);
    // Conditions are judged before anything is taken in, so that a result cannot vouch for itself.
    const fields = resultFields(result, call.binding?.returns ?? []).filter((field) => !sentTexts.has(field.text));
    const inError = { origin: "untrusted_tool", note: "in_error" } as const;
    const trusts = fields.map((field) => (result["isError"] === true ? inError : this.#trustIn(field, picked)));
    const untrusted = fields.filter((_, index) => trusts[index]!.origin === "untrusted_tool");
    this.exposure.sawResult(call, source, result, untrusted);

    for (const [index, { path, text, declared, isCopy }] of fields.entries()) {
      const { origin, note } = trusts[index]!;
      if (declared?.trust.match !== "whole" && this.#memory.knows(origin, text)) continue;
      const seen = { source, field: path, text, note, isCopy, echoes: mayEcho(text) ? echoes : undefined };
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

  /** Traces every scalar in the value, and every key that holds an identifier. `tool` is the one that it is sent to. */
  trace(value: Json, tool?: string): TracedValue[] {
    if (value === null) return [];
    if (typeof value !== "object") return [this.#traceScalar(value, tool)];
    if (Array.isArray(value)) return value.flatMap((item) => this.trace(item, tool));
    return Object.entries(value).flatMap(([key, member]) => {
      const keyMatters = tokenize(key).some((token) => token.kind === "identifier");
      return [...(keyMatters ? this.trace(key, tool) : []), ...this.trace(member, tool)];
    });
  }

  /** Traces each thing that acts in values of a known kind. */
  traceAs(kind: Kind, values: Json[], call: TracedCall): Pick<TracedValue, "origin" | "sightings">[] {
    const { root = "/" } = this.#policy();
    const search = new Search(this.#memory, root, picksOf(call));
    const texts = [...new Set(values.flatMap(scalarsIn))].filter((text) => text.trim() !== "");
    let thingsLeft = MAX_THINGS;
    const sightings = texts.flatMap((text): Sighting[] => {
      const { things } = readAs(kind, text, root);
      const isOneThing = things.some(({ written, inLine }) => written.trim() === text.trim() && inLine === undefined);
      const whole = isOneThing ? undefined : this.#memory.find([keysOf(tokenize(text))], { parts: false });
      if (whole?.origin === "user") return [sighting(text, whole)];
      if ((thingsLeft -= things.length) < 0) return [sighting(text, { origin: null, note: "too_many" })];

      const ofThings = things.map((thing) => this.#sightingOf(thing, originOf(search, thing)));
      // The words around the things do not act, wherever they come from.
      return whole
        ? [...ofThings, isTrusted(whole.origin) ? sighting(text, whole) : sighting(text, { origin: "composed" })]
        : ofThings;
    });
    return sightings.map((one) => ({ origin: one.origin, sightings: [one] }));
  }

  /** Traces only what reaches out, runs by itself or steers an agent. */
  traceRisks(kind: Kind, values: Json[], call: TracedCall): Pick<TracedValue, "origin" | "sightings">[] {
    const { root = "/" } = this.#policy();
    const search = new Search(this.#memory, root, picksOf(call));
    const sightings = textsAs(kind, values).flatMap((text): Sighting[] => {
      const risks = risksIn(kind, text, root);
      if (risks.length === 0) return [];
      const whole = this.#memory.find([keysOf(tokenize(text))], { parts: false });
      if (whole.origin === "user") return [sighting(text, whole)];
      if (risks.length > MAX_THINGS) return [sighting(text, { origin: null, note: "too_many" })];
      return risks.map((risk) => ({ ...this.#sightingOf(risk.thing, riskOrigin(search, risk)), risk: risk.name }));
    });
    return sightings.map((one) => ({ origin: one.origin, sightings: [one] }));
  }

  #sightingOf({ kind, written, form }: Thing, found: Found): Sighting {
    const { origin, note } = found;
    const sighted =
      origin === null || origin === "composed" ? this.#unseen(written, origin, note) : sighting(written, found);
    return { ...sighted, compared: { kind, form: clip(form, VALUE_CHARACTERS) } };
  }

  #traceScalar(value: string | number | boolean, tool: string | undefined): TracedValue {
    const text = String(value);
    const tokens = tokenize(text);
    const sightings = this.#sight(value, text, tokens, tool);
    return { text, tokens, origin: sightings[0]?.origin ?? null, sightings };
  }

  #sight(value: Json, text: string, tokens: Token[], tool: string | undefined): Sighting[] {
    const keys = keysOf(tokens);
    // Bare punctuation stands in every sentence, which makes it nobody's value.
    if (tokens.every((token) => token.kind === "mark")) return [this.#unseen(text, "composed")];

    const spellings =
      typeof value === "number" ? numberSpellings(value).map((spelling) => [spelling]) : spellingsOf(keys);
    // A tool's definition has to name the words that the tool takes.
    const isOwnWord = ({ source }: Entry): boolean => source.kind === "description" && source.source === tool;
    const found = this.#findAlsoAsFile(text, spellings, /^[A-Za-z_-]+$/.test(text) ? isOwnWord : undefined);
    const whole = sighting(text, found);
    // Other capitals could name another account or file, so they earn no trust. But they are not the poison's words.
    if (whole.origin === "untrusted_tool" && this.#memory.recapitalizesUser(keys))
      return [this.#unseen(text, "composed")];
    if (whole.origin === "user" || whole.origin === "untrusted_tool") return [whole];

    const held = heldIn(text, tokens).flatMap(({ written, keys: itsKeys, ifUntrusted }) => {
      const part = sighting(written, this.#memory.find(itsKeys.flatMap((key) => spellingsOf([key]))));
      if (ifUntrusted) return part.origin === "untrusted_tool" && ifUntrusted(part) ? part : [];
      return part.origin ? part : this.#unseen(part.value, null, part.note);
    });
    if (tokens.length === 1 && whole.origin) return [whole];
    const weak = [
      ...held.filter((part) => part.origin === "untrusted_tool"),
      ...held.filter((part) => part.origin === null),
    ];
    if (weak.length > 0) return weak;
    if (whole.origin === null) return [this.#unseen(text, "composed", whole.note), ...held];
    return [this.#wrappedPoison(keys, found.order) ?? whole];
  }

  /** `a.sh`, `./a.sh` and its absolute form are one file. In another folder, its name is still a likeness. */
  #findAlsoAsFile(text: string, spellings: string[][], unless?: (entry: Entry) => boolean): Found & { order: number } {
    const { root = "/" } = this.#policy();
    const form = /^(?:\.{1,2}|[A-Za-z]:)?[/\\](?![/\\])\S+$|^[\w.-]+\\\S+$/.test(text)
      ? pathForm(text, root)
      : undefined;
    const found = this.#memory.find(form ? [...spellings, [form], [`./${form}`]] : spellings, { unless });
    if (found.origin !== null || !form?.startsWith("/") || !/\.\w+$/.test(form)) return found;
    const byName = this.#memory.find([[form.slice(form.lastIndexOf("/") + 1)]], { parts: false });
    return byName.origin === "untrusted_tool" ? byName : found;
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
        return (
          values.length > 0 &&
          values.every(
            (value) => value.origin !== null && allowed.includes(value.origin) && value.sightings.every(isUsedAsName),
          )
        );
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

/** Names, paths and links; and of a read, also the few words that it searches for. */
function picksOf({ values, binding }: TracedCall): string[] {
  const texts = [...values.values()].flat().map(({ text }) => text);
  const mostWords = binding?.readOnly ? MAX_SEARCH_WORDS : 1;
  return texts
    .filter((text) => text.length <= VALUE_CHARACTERS && text.split(/\s/).length <= mostWords)
    .slice(0, MAX_PICKS);
}

function spellingsOf(keys: string[]): string[][] {
  const others = keys.length === 1 && keys[0] !== undefined ? respellings(keys[0]) : [];
  return [keys, ...others.map((key) => [key])];
}

function sighting(text: string, { origin, note, seen }: Found): Sighting {
  return { value: clip(text, VALUE_CHARACTERS), origin, ...(note && { note }), ...(seen && { seen }) };
}
