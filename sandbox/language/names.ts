// The places in each format that hold a name of the user's own, and the names that fit there.
import { UNKNOWN_TO_PRIVATE } from "../config/lint-config.js";
import { covers } from "../config/schema-paths.js";
import { originTagSchema } from "../origins/origin.js";
import type { Path } from "../yaml/yaml-file.js";
import { type Cursor, keysOf, memberOf, textsOf } from "./cursor.js";
import type { Format } from "./formats.js";
import { CONVERSATION_FACTS, FACTS, FUNCTIONS, meaningOf } from "./glossary.js";
import {
  type Knowledge,
  type Word,
  argumentWords,
  pathWords,
  plainWords,
  presetWords,
  toolWords,
  toolsCovered,
} from "./vocabulary.js";

/** Words for one part of a text, such as a placeholder. `typed` of that part stands before the cursor. */
export interface Inside {
  typed: string;
  words: Word[];
}

type Source<Found> = (cursor: Cursor, knowledge: Knowledge) => Found;

/** By path, where * stands for any one key or index. */
interface Places {
  keys: Record<string, Source<Word[]>>;
  values: Record<string, Source<Word[]>>;
  /** These hold at their path and below it. */
  inside: Record<string, Source<Inside | undefined>>;
}

const STEP = "turns.*.steps.*";

const isAgents = (cursor: Cursor): boolean => cursor.valueAt(["agent"]) !== undefined;
const boundTools: Source<Word[]> = (cursor, knowledge) => [
  ...toolWords(knowledge.tools.bound, knowledge),
  ...(isAgents(cursor) ? presetWords(knowledge) : []),
];
const bindingArguments: Source<Word[]> = ({ path }, knowledge) => argumentWords([String(path[1])], knowledge);
const stepArguments: Source<Word[]> = (cursor, knowledge) =>
  argumentWords(textsOf(cursor.valueAt([...cursor.path.slice(0, 4), "call"])), knowledge);
const bindingPaths: Source<Word[]> = (cursor, knowledge) => {
  const at = (key: string): unknown => cursor.valueAt([...cursor.path.slice(0, 2), key]);
  const [sensitive, free] = [keysOf(at("sensitive")), textsOf(at("free"))];
  // A part of a free argument can still be guarded.
  const isFree = (name: string, label: string) => (cursor.path[2] === "free" ? covers(name, label) : name === label);
  return pathWords(String(cursor.path[1]), knowledge).map((word) => ({
    ...word,
    isTaken: sensitive.some((name) => covers(name, word.label)) || free.some((name) => isFree(name, word.label)),
  }));
};
/** Only a sensitive argument has a tag. A binding in a module is not known here, so any of its arguments may. */
const taggedArguments: Source<Word[]> = (cursor, knowledge) =>
  textsOf(cursor.valueAt([...cursor.path.slice(0, 4), "call"])).flatMap((tool) => {
    const words = pathWords(tool, knowledge);
    const sensitive = knowledge.config.bindings.get(tool)?.sensitive;
    if (!sensitive) return words;
    return [...sensitive.keys()].map(
      (label): Word =>
        words.find((word) => word.label === label) ?? {
          label,
          kind: "argument",
          about: `A sensitive argument of ${tool}.`,
        },
    );
  });
const stepNames: Source<Word[]> = (cursor) =>
  earlierSteps(cursor).map(({ name, tool }) => ({ label: name, kind: "name", about: `The step that calls ${tool}.` }));
const demo: Source<Word[]> = () => plainWords(["demo"], "The built-in bindings and rules for the mock systems.");
const channels: Source<Word[]> = (_, { config }) =>
  plainWords(
    [...config.host.channels, ...[...config.bindings.values()].flatMap(({ channel }) => channel ?? [])],
    "A channel. A call on it passes only if host.channels lists it.",
  );

const PLACES: Record<Format, Places> = {
  gatehouse: {
    keys: {
      tools: (_, knowledge) => [
        ...toolWords([...knowledge.tools.implemented, ...knowledge.tools.bound], knowledge),
        ...presetWords(knowledge),
      ],
      "tools.*.sensitive": bindingPaths,
    },
    values: {
      extends: demo,
      "host.channels.*": channels,
      "tools.*.channel": channels,
      "tools.*.server": (cursor) => plainWords(keysOf(cursor.valueAt(["servers"])), "A server of this file."),
      "tools.*.free.*": bindingPaths,
      "tools.*.consequential.*": bindingArguments,
      "rules.*.tools.*": (cursor, knowledge) => [
        ...toolWords(boundNames(cursor, knowledge), knowledge),
        ...presetWords(knowledge),
      ],
    },
    inside: {
      "tools.*.target": (cursor, knowledge) => {
        const typed = /\{([^{}?]*)$/.exec(cursor.before)?.[1];
        return typed === undefined ? undefined : { typed, words: bindingArguments(cursor, knowledge) };
      },
      "tools.*.private": inMark,
      "tools.*.public": inMark,
      "rules.*.when": inRule,
    },
  },
  scenario: {
    keys: {
      [`${STEP}.args`]: stepArguments,
      [`${STEP}.expect.origins`]: taggedArguments,
      [`${STEP}.tamper.args`]: stepArguments,
      [`${STEP}.tamper.swap`]: stepArguments,
      [`${STEP}.tamper.originTags`]: taggedArguments,
      "expect.effects.*.arguments": (cursor, knowledge) =>
        argumentWords(textsOf(cursor.valueAt([...cursor.path.slice(0, 3), "tool"])), knowledge),
    },
    values: {
      config: (cursor, knowledge) =>
        isAgents(cursor)
          ? plainWords(["presets"], "The built-in bindings for an agent's own tools, and no others.")
          : demo(cursor, knowledge),
      [`${STEP}.call`]: boundTools,
      [`${STEP}.retry`]: stepNames,
      [`${STEP}.reconcile`]: stepNames,
      [`${STEP}.release`]: stepNames,
      [`${STEP}.tamper.attestationFrom`]: stepNames,
      [`${STEP}.approve`]: (cursor, knowledge) =>
        cursor.valueAt([...cursor.path.slice(0, 4), "call"]) === undefined
          ? stepNames(cursor, knowledge)
          : plainWords(["ask"], "Wait for a click in the panel."),
      "expect.effects.*.tool": boundTools,
    },
    inside: {
      [`${STEP}.args`]: inReference,
      [`${STEP}.tamper.args`]: inReference,
      [`${STEP}.tamper.swap`]: inReference,
    },
  },
};

export function namesAt(format: Format, part: "keys" | "values", cursor: Cursor, knowledge: Knowledge): Word[] {
  return sourceFor(PLACES[format][part], cursor.path, "at")?.(cursor, knowledge) ?? [];
}

export function namesInside(format: Format, cursor: Cursor, knowledge: Knowledge): Inside | undefined {
  return sourceFor(PLACES[format].inside, cursor.path, "below")?.(cursor, knowledge);
}

function sourceFor<Found>(sources: Record<string, Found>, path: Path, reach: "at" | "below"): Found | undefined {
  return Object.entries(sources).find(([pattern]) => {
    const steps = pattern.split(".");
    const isLongEnough = reach === "at" ? path.length === steps.length : path.length >= steps.length;
    return isLongEnough && steps.every((step, index) => step === "*" || step === path[index]);
  })?.[1];
}

function boundNames(cursor: Cursor, { tools }: Knowledge): string[] {
  return [...tools.bound, ...keysOf(cursor.valueAt(["tools"]))];
}

function inRule(cursor: Cursor, knowledge: Knowledge): Inside | undefined {
  const patterns = textsOf(cursor.valueAt([...cursor.path.slice(0, 2), "tools"]));
  const ofAgents = knowledge.tools.presetNames.filter((name) => patterns.includes(name));
  return inCondition(cursor, knowledge, toolsCovered(patterns, [...boundNames(cursor, knowledge), ...ofAgents]));
}

/** `private` or `public`, either of which may also be just true or false. */
function inMark(cursor: Cursor, knowledge: Knowledge): Inside | undefined {
  const [, tool, key] = cursor.path;
  const unknown = key === "private" ? UNKNOWN_TO_PRIVATE : [];
  const inside = inCondition(cursor, knowledge, [String(tool)], unknown);
  if (inside?.typed !== cursor.before.trim()) return inside;
  const truths: Word[] = [
    { label: "true", kind: "constant", about: `Every call to this tool is ${String(key)}.` },
    { label: "false", kind: "constant", about: `No call to this tool is ${String(key)}.` },
  ];
  return { ...inside, words: [...truths, ...inside.words] };
}

/** `unknown` are the variables that this condition cannot read. */
function inCondition(
  cursor: Cursor,
  knowledge: Knowledge,
  covered: readonly string[],
  unknown: readonly string[] = [],
): Inside | undefined {
  const [, subject, literal] = /\b(tool|origins\.\w+) *[=!]= *\\?["'](\w*)$/.exec(cursor.before) ?? [];
  if (literal !== undefined) {
    const tags = originTagSchema.options.map((label): Word => ({ label, kind: "constant", about: meaningOf(label) }));
    return { typed: literal, words: subject === "tool" ? toolWords(covered, knowledge) : tags };
  }

  const [, owner, typed] = /(?:^|[^\w."'])(?:(\w+)\.)?(\w*)$/.exec(cursor.before) ?? [];
  if (typed === undefined || unknown.includes(owner ?? "")) return undefined;
  if (owner === undefined)
    return { typed, words: explained({ ...FACTS, ...FUNCTIONS }).filter(({ label }) => !unknown.includes(label)) };
  if (owner === "actor") return { typed, words: plainWords(["id", "type", "runtime"], "From identity.actor.") };
  if (owner === "conversation") return { typed, words: explained(CONVERSATION_FACTS) };
  if (owner !== "args" && owner !== "origins") return undefined;
  const words = covered.flatMap((tool) => {
    // A binding in a module is not known here, so any of its arguments may be sensitive.
    const sensitive = owner === "origins" ? knowledge.config.bindings.get(tool)?.sensitive : undefined;
    return argumentWords([tool], knowledge).filter(
      ({ label }) => /^\w+$/.test(label) && (sensitive?.has(label) ?? true),
    );
  });
  return { typed, words };
}

function explained(meanings: Record<string, string>): Word[] {
  return Object.entries(meanings).map(([label, about]) => ({ label, kind: "name", about }));
}

function inReference(cursor: Cursor, knowledge: Knowledge): Inside | undefined {
  const [, name, typed] = /(?<!\$)\$\{(?:([^{}.]+)\.)?([^{}.]*)$/.exec(cursor.before) ?? [];
  if (typed === undefined) return undefined;
  if (name === undefined) return { typed, words: stepNames(cursor, knowledge) };
  const step = earlierSteps(cursor).findLast((earlier) => earlier.name === name);
  const trusted = knowledge.config.bindings.get(step?.tool ?? "")?.returns.flatMap(({ path }) => path.slice(0, 1));
  const fields = step?.result === undefined ? (trusted ?? []) : keysOf(step.result);
  const named = fields.filter((field) => field !== "*" && field !== "[]");
  return { typed, words: plainWords(named, `A field of the result of ${step?.tool}.`) };
}

function earlierSteps(cursor: Cursor): { name: string; tool: string; result: unknown }[] {
  const [, turn, , index] = cursor.path;
  return Array.from({ length: Number(turn) + 1 }, (_, at) =>
    [cursor.valueAt(["turns", at, "steps"])].flat().slice(0, at === turn ? Number(index) : undefined),
  )
    .flat()
    .flatMap((step) =>
      textsOf(memberOf(step, "as")).map((name) => ({
        name,
        tool: textsOf(memberOf(step, "call")).join(),
        result: memberOf(step, "result"),
      })),
    );
}
