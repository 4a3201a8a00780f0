import { type Command, type Redirect, type Word, parse } from "unbash";
import { destinationsIn, urlThing } from "./destinations.js";
import { type Effect, type Reading, type Thing, strongest } from "./kind.js";
import { isPowerful, pathThing } from "./path.js";
import { EVERYDAY, INTERPRETERS, NETWORK, SHELLS, WRAPPERS, effectOf } from "./programs.js";

const MAX_NESTING = 4;
/** The parser reads the text again for each substitution that it is inside. */
const MAX_CHARACTERS_READ = 3_000_000;

/** What a shell command reaches, what it changes, and the most that it does. */
export function readCommand(source: string, root: string, depth = 0): Required<Reading> {
  const things: Thing[] = destinationsIn(source);
  const effects: Effect[] = [];
  const take = (reading: Required<Reading>): void => {
    things.push(...reading.things);
    effects.push(reading.effect);
  };
  try {
    const mostRead = source.length * source.split(/[$<>][({]/).length;
    if (depth > MAX_NESTING || mostRead > MAX_CHARACTERS_READ) throw new Error("It is nested too deeply.");
    for (const node of nodesOf(parse(source))) {
      if ("errors" in node && Array.isArray(node.errors) && node.errors.length > 0) effects.push("destroy");
      if (node.type === "Command") take(readSimple(wordsOf(node as Command), root, depth));
      if (node.type === "Redirect") take(readRedirect(node as Redirect, root));
    }
  } catch {
    effects.push("destroy");
  }
  return { things, effect: strongest(effects) };
}

function readSimple([name, ...args]: string[], root: string, depth: number): Required<Reading> {
  if (name === undefined) return { things: [], effect: "read" };
  const program = name.slice(name.lastIndexOf("/") + 1);
  // What runs is known only once the shell has filled it in.
  if (/[$`*?{]/.test(name)) return { things: [], effect: "destroy" };
  if (WRAPPERS.has(program)) {
    const start = args.findIndex((arg) => !/^(?:-|\d|\w+=|\{\}$)/.test(arg));
    const wrapped = args.slice(Math.max(0, start));
    return readSimple(wrapped[0]?.startsWith("-") ? [] : wrapped, root, depth);
  }

  const operands = args.filter((arg) => !arg.startsWith("-"));
  if (SHELLS.has(program) && args.some((arg) => /^-\w*c/.test(arg)))
    return readCommand(operands[0] ?? "", root, depth + 1);
  // With no file to run, it runs whatever is piped into it.
  const runsInput =
    (SHELLS.has(program) || INTERPRETERS.has(program)) &&
    operands.length === 0 &&
    !args.some((arg) => /^-(?:-version|[vV])$/.test(arg));
  const executed = program === "find" ? args.findIndex((arg) => /^-(?:exec|ok)/.test(arg)) : -1;
  if (executed >= 0) return readSimple(args.slice(executed + 1), root, depth);

  const effect =
    runsInput || (SHELLS.has(program) && /^<\(|^\$/.test(operands[0] ?? "")) ? "destroy" : effectOf(program, args);
  const whole = [program, ...args].join(" ");
  const paths = [...(name.includes("/") ? [name] : []), ...operands]
    .map((operand) => operand.replace(/^(?:\w+=)?@/, ""))
    .filter((operand) => !/\s|:\/\//.test(operand))
    .map((operand) => pathThing(operand, root));
  if (effect === "read") return { things: [], effect };
  if (EVERYDAY.test(whole)) return { things: paths.filter(({ form }) => isPowerful(form)), effect };

  const reaches = NETWORK.has(program) || (program === "git" && /^(?:clone|push|remote)/.test(operands[0] ?? ""));
  // Unlike a link in a message, one that is fetched has to have been seen somewhere.
  const links = reaches ? operands.flatMap((operand) => linksIn(operand)) : [];
  const installs = /^(?:install|i|add|get)$/.test(operands[0] ?? "")
    ? operands.slice(1)
    : /^(?:npx|uvx|pipx)$/.test(program)
      ? operands.slice(0, 1)
      : [];
  const ids = [...(args.length > 0 ? [whole] : []), ...installs].map((written): Thing => ({
    kind: "id",
    written,
    form: written,
  }));
  return {
    things: [
      ...links,
      ...ids,
      ...paths.filter(({ written }) => /[./]/.test(written) && !links.some((link) => link.written === written)),
    ],
    effect,
  };
}

function linksIn(operand: string): Thing[] {
  const remote = /^[\w.-]+@([\w.-]+\.[a-z]+)(?::(.*))?$/i.exec(operand);
  if (remote) return [urlThing(`${remote[1]}/${remote[2] ?? ""}`)];
  return /^(?:[a-z]+:\/\/)?[$`]/.test(operand) && operand.includes("://")
    ? [{ kind: "url", written: operand, form: operand, isUnsure: true }]
    : destinationsIn(operand).flatMap(({ kind, written }) => (kind === "url" ? urlThing(written) : []));
}

function readRedirect({ operator, target }: Redirect, root: string): Required<Reading> {
  const file = target?.value ?? "";
  if (/^\/dev\/(?:tcp|udp)\//.test(file))
    return { things: [urlThing(file.slice("/dev/tcp/".length))], effect: "write" };
  const writes = operator.includes(">") && !/^(?:\d|-|\/dev\/(?:null|std(?:out|err)))$/.test(file);
  return writes ? { things: [pathThing(file, root)], effect: "write" } : { things: [], effect: "read" };
}

function wordsOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((arg) => (arg.type === "Word" ? (arg as Word).value : arg.text))] : [];
}

/** Every node, those inside substitutions too. The library parses some members only when asked, and `toJSON` asks for all. */
function* nodesOf(root: object): Generator<{ type: unknown }> {
  const found = new Set<unknown>([root]);
  for (const node of found) {
    if (typeof node !== "object" || node === null) continue;
    if ("type" in node) yield node;
    const members = (node as { toJSON?: () => object }).toJSON?.() ?? node;
    for (const member of Object.values(members)) if (typeof member === "object") found.add(member);
  }
}
