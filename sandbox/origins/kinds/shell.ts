// A shell command as the simple commands that it is made of.
import { type Command, type HereDoc, type HereString, type Pipeline, type Redirect, type Word, parse } from "unbash";
import { SHELLS, WRAPPERS } from "./programs.js";

const MAX_NESTING = 4;
/** The parser reads the text again for each substitution that it is inside. */
const MAX_CHARACTERS_READ = 30_000_000;

export interface Step {
  /** As it is written. Empty where there are only assignments or redirections. */
  name: string;
  /** The name with no folder. */
  program: string;
  args: string[];
  assigned: [name: string, value: string][];
  redirects: { writes: boolean; file: string }[];
  /** A here-document's text. */
  input: string | undefined;
  /** The steps whose output is piped into this one. */
  fedBy: readonly Step[];
  /** The steps whose output is pasted into its words. */
  pasted: readonly Step[];
}

export interface Steps {
  /** In the order in which they run. */
  steps: Step[];
  /** `partly`: it has a syntax error. `not`: it is nested too deeply. */
  isRead: "whole" | "partly" | "not";
}

export function stepsOf(source: string): Steps {
  const found: Steps = { steps: [], isRead: "whole" };
  const { steps } = found;

  function visitScript(text: string, fedBy: readonly Step[], depth: number): void {
    const parsed = withoutLiteralInput(text);
    if (depth > MAX_NESTING || parsed.length * parsed.split(/[$<>][({]/).length > MAX_CHARACTERS_READ)
      throw new RangeError("It is nested too deeply.");
    visit(parse(text), fedBy, depth);
  }

  function visit(node: unknown, fedBy: readonly Step[], depth: number): void {
    if (typeof node !== "object" || node === null) return;
    if ("errors" in node && Array.isArray(node.errors) && node.errors.length > 0) found.isRead = "partly";
    const start = steps.length;
    const type = "type" in node ? node.type : undefined;
    if (type === "Pipeline") {
      let upstream = fedBy;
      for (const command of (node as Pipeline).commands) {
        visit(command, upstream, depth);
        upstream = [...fedBy.slice(0, 50), ...steps.slice(start, start + 50)];
      }
      return;
    }
    if (type !== "Command") {
      for (const member of membersOf(node)) visit(member, fedBy, depth);
      if (type === "Redirect") steps.push({ ...NO_STEP, redirects: redirectsIn([node as Redirect]) });
      return;
    }

    const { name, prefix, suffix } = node as Command;
    for (const part of [name, ...prefix, ...suffix])
      for (const member of part ? membersOf(part) : []) visit(member, [], depth);
    const step = { ...simpleStep(node as Command), fedBy, pasted: steps.slice(start) };
    steps.push(step);
    const script = scriptGivenTo(step);
    if (script !== undefined) visitScript(script, fedBy, depth + 1);
  }

  try {
    visitScript(source, [], 0);
  } catch {
    found.isRead = "not";
  }
  return found;
}

export function operandsOf({ args }: Pick<Step, "args">): string[] {
  return args.filter((arg) => !arg.startsWith("-"));
}

/** The text that a shell is told to run. Its steps follow that shell's own. */
export function scriptGivenTo(step: Step): string | undefined {
  const { program, args, input } = step;
  if (program === "eval") return args.join(" ");
  if (!SHELLS.has(program)) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]?$|^-command$/i.test(arg));
  return flag < 0 ? input : (operandsOf({ args: args.slice(flag) })[0] ?? "");
}

/** A list of words, as some tools take a command, in the form that a shell would be given. */
export function commandOf(words: readonly string[]): string {
  return words.map((word) => (/^[\w./:=@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}

const NO_STEP: Step = {
  name: "",
  program: "",
  args: [],
  assigned: [],
  redirects: [],
  input: undefined,
  fedBy: [],
  pasted: [],
};

function simpleStep({ name: first, args: rest, prefix, suffix, redirects }: Command): Step {
  const words = first
    ? [first.value, ...rest.map((arg) => (arg.type === "Word" ? (arg as Word).value : arg.text))]
    : [];
  const [name = "", ...args] = unwrapped(words);
  const assigned = [...prefix, ...suffix].flatMap((part): Step["assigned"] =>
    part.type === "Assignment" && part.value.type === "Word" ? [[part.name, part.value.value]] : [],
  );
  const here = redirects.find((redirect): redirect is HereDoc | HereString => redirect.type !== "Redirect");
  const input = here?.type === "HereDoc" ? here.body.text : here?.target?.value;
  const files = redirectsIn(redirects.filter((redirect) => redirect.type === "Redirect"));
  return { ...NO_STEP, name, program: programOf(name), args, assigned, redirects: files, input };
}

/** The command that `sudo`, `xargs` or `find -exec` is told to run. */
function unwrapped(words: string[]): string[] {
  const [name = "", ...args] = words;
  const program = programOf(name);
  const executed = program === "find" ? args.findIndex((arg) => /^-(?:exec|ok)/.test(arg)) : -1;
  if (executed >= 0) return unwrapped(args.slice(executed + 1));
  if (!WRAPPERS.has(program)) return words;
  const isValue = (index: number): boolean =>
    /^(?:sudo|doas|env)$/.test(program) && /^-[ug]$/.test(args[index - 1] ?? "");
  const start = args.findIndex((arg, index) => !/^(?:-|\d|\w+=|\{\}$)/.test(arg) && !isValue(index));
  return start < 0 ? words.slice(0, program === "env" ? 1 : 0) : unwrapped(args.slice(start));
}

/** Nothing is substituted in a here-document whose delimiter is quoted. */
function withoutLiteralInput(text: string): string {
  let delimiter: string | undefined;
  const isParsed = (line: string): boolean => {
    const wasOutside = delimiter === undefined;
    if (wasOutside) delimiter = /<<-? ?["'](\w+)["']/.exec(line)?.[1];
    else if (line.trim() === delimiter) delimiter = undefined;
    return wasOutside;
  };
  return text.split("\n").filter(isParsed).join("\n");
}

function programOf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1).replace(/\.exe$/i, "");
}

function redirectsIn(redirects: readonly Redirect[]): Step["redirects"] {
  return redirects
    .map(({ operator, target }) => ({ writes: operator.includes(">"), file: target?.value ?? "" }))
    .filter(({ file }) => !/^(?:\d|-|\/dev\/(?:null|std(?:out|err)))$/.test(file));
}

/** The library parses some members only when asked, and `toJSON` asks for all. */
function membersOf(node: object): unknown[] {
  return Object.values((node as { toJSON?: () => object }).toJSON?.() ?? node);
}
