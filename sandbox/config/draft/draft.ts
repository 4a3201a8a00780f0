// First bindings and rules for a server's tools, which a person can leave as they are. Where a draft is unsure, it asks.
import { scalarText } from "../../yaml/yaml-text.js";
import { type Leaf, leavesOf } from "../argument-leaves.js";
import { declaredArguments } from "../json-schema.js";
import type { ProvidedTool } from "../known-tools.js";
import { type Conduct, conductOf, isDestructive, isDestructiveFlag } from "./conduct.js";
import { type Guess, aboutTool, guessKind } from "./guess-kind.js";
import { draftMarks } from "./privacy.js";
import { wordsInName } from "./words.js";

/** An argument with more values than this is guarded as one text, to keep the draft short. */
const MAX_LEAVES_APART = 8;

type Guessed = Guess & Pick<Leaf, "path">;

interface Plan {
  conduct: Conduct;
  /** Which of its server's rules names the tool. */
  rule: "allow" | "ask" | "destroys";
  guarded: Guessed[];
  free: string[];
  /** The argument that says what the call lands on. */
  picker: string | undefined;
  marks: string[];
}

/** As lines to put under `tools:`. `siblings` are all the tools of its server. */
export function draftBinding(tool: ProvidedTool, siblings: readonly ProvidedTool[] = []): string {
  const { name, server, inputSchema } = tool;
  const { conduct, guarded, free, picker, marks } = planFor(tool, siblings);
  const reads = conduct.does === "reads";
  const target = name.replace(/[{}]/g, "") + (picker === undefined ? "" : `:{${picker}}`);
  const entryOf = ({ path, kind, isBlind }: Guessed): string =>
    `    ${draftGuard(path, kind, reads)}${isBlind ? " # a guess" : ""}`;
  // A schema that takes any name leaves nothing to list.
  const namesAll = (!reads || guarded.length > 0) && !declaredArguments(inputSchema).accepts("");
  return [
    `${scalarText(name)}:`,
    ...(server === undefined ? [] : [`  server: ${scalarText(server)}`]),
    `  target: ${scalarText(target || "tool")}`,
    ...(reads ? [`  readOnly: true # by ${conduct.by === "hint" ? "the tool's own account" : "its name"}`] : []),
    ...marks.map((mark) => `  ${mark}`),
    ...(guarded.length > 0 ? ["  sensitive:", ...guarded.map(entryOf)] : []),
    ...(namesAll ? [`  free: [${free.map(scalarText).join(", ")}]`] : []),
  ].join("\n");
}

/** As a line to put under `sensitive:`. */
export function draftGuard(argument: string, kind: Guess["kind"], reads: boolean): string {
  const effects = reads ? "read" : "read, write";
  return `${scalarText(argument)}: ${kind === "sql" || kind === "command" ? `{ kind: ${kind}, effects: [${effects}] }` : kind}`;
}

/** A rule that allows one tool, as lines to put under `rules:`. Its id is new, since an old one would replace that rule. */
export function draftAllowRule(tool: string, takenIds: readonly string[]): string {
  return [`- id: ${freeId(`allow-${tool}`, takenIds)}`, `  tools: [${scalarText(tool)}]`, "  verdict: ALLOW"].join(
    "\n",
  );
}

/** Allows a server's drafted tools. A person approves each that destroys, or that changes something with no argument to guard. */
export function draftServerRules(
  server: string,
  tools: readonly ProvidedTool[],
  takenIds: readonly string[],
  siblings = tools,
): string[] {
  // In a rule, a * would stand for other tools too.
  const named = tools
    .filter(({ name }) => !name.includes("*"))
    .map((tool) => ({ tool, plan: planFor(tool, siblings) }));
  const rule = (stem: string, ...lines: string[]): string[] => {
    const names = named.filter(({ plan }) => plan.rule === stem).map(({ tool }) => `    - ${scalarText(tool.name)}`);
    return names.length === 0 ? [] : [`- id: ${freeId(`${stem}-${server}`, takenIds)}`, ...lines, "  tools:", ...names];
  };
  const byChoice = named.flatMap(({ tool, plan }) => {
    const conditions = plan.rule === "allow" ? destructiveChoicesOf(tool, plan) : [];
    return conditions.length === 0
      ? []
      : [
          `- id: ${freeId(`destroys-${server}-${tool.name}`, takenIds)}`,
          `  tools: [${scalarText(tool.name)}]`,
          `  when: '${conditions.join(" || ")}'`,
          "  verdict: ESCALATE # by the name of the choice",
        ];
  });
  return [
    ...rule("allow", "  verdict: ALLOW"),
    ...rule(
      "destroys",
      "  verdict: ESCALATE # by each tool's name or its own account",
      "  reason: This tool may destroy something.",
    ),
    ...rule("ask", "  verdict: ESCALATE", "  reason: This tool changes something, and has no argument to judge it by."),
    ...byChoice,
  ];
}

export function isAlwaysAsked(tool: ProvidedTool, siblings: readonly ProvidedTool[]): boolean {
  return planFor(tool, siblings).rule !== "allow";
}

/** Conditions for a tool that does several things, such as one whose `action` can be `delete`, or that has a `force`. */
function destructiveChoicesOf(tool: ProvidedTool, { conduct }: Plan): string[] {
  const writes = conduct.does !== "reads";
  return leavesOf(tool.inputSchema).flatMap((leaf) => {
    const { path, choices, isList } = leaf;
    if (isList || !/^[A-Za-z_]\w*$/.test(path)) return [];
    const destructive =
      writes && isDestructiveFlag(path)
        ? choices.filter((choice) => choice === true)
        : deedsOf(leaf).filter(isDestructive);
    return destructive.length > 0 ? [`(has(args.${path}) && args.${path} in ${JSON.stringify(destructive)})`] : [];
  });
}

function deedsOf({ path, choices }: Leaf): string[] {
  const picksDeed = /^(?:action|method|operation|op|command|mode)$/.test(wordsInName(path).at(-1) ?? "");
  return choices.flatMap((choice) =>
    picksDeed && typeof choice === "string" && /^[\w-]+$/.test(choice) ? choice : [],
  );
}

function planFor(tool: ProvidedTool, siblings: readonly ProvidedTool[]): Plan {
  const leaves = leavesOf(tool.inputSchema);
  const about = aboutTool(tool.name, tool.description, leaves);
  const isInParts = leaves.some(({ path }) => /^(?:arg[sv]|arguments|sub_?command)$/i.test(path));
  const statement =
    !isInParts && leaves.some((leaf) => !leaf.isList && /^(?:command|sql)$/.test(guessKind(leaf, about).kind));
  const conduct = conductOf(tool, { path: about.hasPath, statement, deeds: leaves.flatMap(deedsOf) }, siblings);
  const guesses = leaves.map((leaf) => {
    const guess = guessKind(leaf, about);
    return { ...leaf, ...(conduct.does === "reads" ? inARead(guess, leaf, about.tool) : guess) };
  });

  const names = [...new Set(guesses.map(({ keys }) => keys[0]!))];
  const entries = names.flatMap((name): Guessed[] => {
    const inside = guesses.filter(({ keys }) => keys[0] === name);
    if (inside.every(({ kind }) => kind === "free")) return [{ path: name, kind: "free" }];
    return inside.length > MAX_LEAVES_APART ? [{ path: name, kind: "text" }] : inside;
  });

  // A target refuses a value that is empty or long, so only what is surely short goes into it.
  const required = [tool.inputSchema["required"]].flat();
  const picker = guesses.find(
    ({ path, kind, isList, holds }) =>
      required.includes(path) &&
      !isList &&
      !/[{}]/.test(path) &&
      conduct.does !== "reads" &&
      holds !== "open" &&
      (kind === "path" || (kind === "id" && /^(?:id|number|name)$/.test(wordsInName(path).at(-1) ?? ""))),
  )?.path;
  const guarded = entries.filter(({ kind }) => kind !== "free");
  const isUnguardedWrite = conduct.does === "writes" && guarded.length === 0 && !conduct.isHarmless;
  return {
    conduct,
    rule: conduct.does === "destroys" ? "destroys" : isUnguardedWrite ? "ask" : "allow",
    guarded,
    free: entries.filter(({ kind }) => kind === "free").map(({ path }) => path),
    picker,
    marks: draftMarks(tool, conduct.does === "reads", {
      files: about.hasPath,
      commands: statement && guarded.some(({ kind }) => kind === "command"),
    }),
  };
}

/** A read can still reach a stranger's site, run something, or save what it read. */
function inARead({ kind }: Guess, { keys, description }: Leaf, tool: string): Guess {
  const saves =
    /\b(?:save|out|output|dest|destination)\b/.test(wordsInName(keys.join(" ")).join(" ")) ||
    /\b(?:save|write)\b/i.test(description);
  if (["url", "sql", "command", "code"].includes(kind) || (kind === "path" && saves)) return { kind };
  // Where a path may be a link, any file can be read, and only links are looked at.
  return { kind: kind === "path" && /\bURLs?\b/i.test(`${description} ${tool}`) ? "code" : "free" };
}

export function freeId(wanted: string, takenIds: readonly string[]): string {
  const stem = wanted.replace(/[^A-Za-z\d]+/g, "-").slice(0, 106);
  let id = stem;
  for (let count = 2; takenIds.includes(id); count++) id = `${stem}-${count}`;
  return id;
}
