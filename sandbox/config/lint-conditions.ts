// What is wrong inside a condition that is valid CEL: names that it reads in vain, and values that it can never meet.
import type { ASTNode } from "@marcbachmann/cel-js";
import { rulePatternOf } from "../gate/matches.js";
import { originTagSchema } from "../origins/origin.js";
import { nearest, suggest } from "../util/nearest.js";
import type { Problem } from "../yaml/problem.js";
import { type Word, slipAt } from "../yaml/word.js";
import type { Written } from "./bindings.js";
import type { Config } from "./config.js";
import type { KnownTools } from "./known-tools.js";

const TAGS = [...originTagSchema.options, "none"];

/** One `owner.name` or `owner["name"]`. */
export interface Read {
  owner: string;
  name: string;
  word: Word;
  isDotted: boolean;
}

export function argumentsRead(root: ASTNode): Read[] {
  return nodesIn(root)
    .flatMap((node) => readOf(node) ?? [])
    .filter(({ owner }) => owner === "args" || owner === "origins");
}

function readOf(node: ASTNode): Read | undefined {
  if (node.op !== "." && node.op !== "[]") return undefined;
  const [object, key] = node.args;
  if (object.op !== "id") return undefined;
  if (typeof key !== "string") {
    const [literal] = textsIn(key);
    return literal && { owner: object.args, name: literal.value, word: literal.word, isDotted: false };
  }
  const word = { text: node.input, start: node.end - key.length, end: node.end };
  return { owner: object.args, name: key, word, isDotted: true };
}

/** What a problem needs to mark the name that is read, and to offer the nearest known one in its place. */
export function misread({ name, word, isDotted }: Read, known: readonly string[]): ReturnType<typeof slipAt> {
  const meant = nearest(name, known);
  if (meant === undefined || (isDotted ? /^[A-Za-z_]\w*$/ : /^[^'"\\\n]*$/).test(meant))
    return { word, replacement: meant };
  // CEL takes such a name only in brackets and quotes.
  const [start, end] = isDotted ? [word.text.lastIndexOf(".", word.start), word.end] : [word.start - 1, word.end + 1];
  return { word: { ...word, start, end }, replacement: JSON.stringify(isDotted ? [meant] : meant) };
}

/** `covered` are the tools whose calls the condition is asked about, if all of those are known. */
export function lintCondition(
  root: ASTNode,
  written: Written,
  covered: readonly string[] | undefined,
  config: Config,
  tools: KnownTools,
): Problem[] {
  const bindings = covered?.flatMap((tool) => config.bindings.get(tool) ?? []) ?? [];
  const areAllKnown = bindings.length > 0 && bindings.length === covered?.length;
  const warn = (message: string, more: ReturnType<typeof slipAt>): Problem =>
    written.yaml.problem(written.path, message, { severity: "warning", ...more });

  const neverEqual = comparisonsIn(root).flatMap(({ subject, value, word }) => {
    const unless = (names: readonly string[], what: string): Problem[] =>
      names.includes(value) ? [] : [warn(`${what} "${value}". ${suggest(value, names)}`, slipAt(word, names))];
    if (readOf(subject)?.owner === "origins") return unless(TAGS, "No origin is named");
    if (subject.op !== "id" || !tools.complete) return [];
    if (subject.args === "tool" && !tools.mayBeAgents(value) && !tools.provided.has(value))
      return unless([...tools.bound, ...tools.presetNames], "No tool is named");
    if (subject.args !== "action" || !areAllKnown) return [];
    return unless([...new Set(bindings.map(({ action }) => action))], "No call that comes here has the action");
  });

  const sensitive = [...new Set(bindings.flatMap((binding) => [...binding.sensitive.keys()]))];
  const isArgument = (name: string): boolean => bindings.some(({ tool }) => tools.argumentsOf(tool)?.accepts(name));
  const untagged = argumentsRead(root)
    .filter(({ owner, name }) => areAllKnown && owner === "origins" && isArgument(name) && !sensitive.includes(name))
    .map(({ name, word }) =>
      warn(`Only a sensitive argument has an origin, and "${name}" is not one.`, { word, replacement: undefined }),
    );

  const facts = [...new Set(["id", "type", "runtime", ...Object.keys(config.identity.actor)])];
  const ofActor = nodesIn(root)
    .flatMap((node) => readOf(node) ?? [])
    .filter(({ owner, name }) => owner === "actor" && !facts.includes(name))
    .map((read) => warn(`The actor has no "${read.name}". ${suggest(read.name, facts)}`, misread(read, facts)));
  return [...brokenPatterns(root, written), ...neverEqual, ...untagged, ...ofActor];
}

/** Each text that something is compared with, by `==`, `!=` or `in`. */
function comparisonsIn(root: ASTNode): { subject: ASTNode; value: string; word: Word }[] {
  return nodesIn(root).flatMap((node) => {
    if (node.op !== "==" && node.op !== "!=" && node.op !== "in") return [];
    const [left, right] = node.args;
    const against = (subject: ASTNode, others: ASTNode[]) =>
      others.flatMap(textsIn).map((literal) => ({ subject, ...literal }));
    if (node.op === "in") return right.op === "list" ? against(left, right.args) : [];
    return [...against(left, [right]), ...against(right, [left])];
  });
}

function textsIn(node: ASTNode): { value: string; word: Word }[] {
  if (node.op !== "value" || typeof node.args !== "string") return [];
  const [opening = "", quotes = ""] = /^r?("""|'''|["'])/i.exec(node.input.slice(node.start)) ?? [];
  const word = { text: node.input, start: node.start + opening.length, end: node.end - quotes.length };
  return [{ value: node.args, word }];
}

function brokenPatterns(root: ASTNode, { yaml, path }: Written): Problem[] {
  return nodesIn(root).flatMap((node) => {
    if ((node.op !== "call" && node.op !== "rcall") || node.args[0] !== "matches") return [];
    const given = (node.op === "call" ? node.args[1] : node.args[2]).at(-1);
    if (given?.op !== "value" || typeof given.args !== "string" || rulePatternOf(given.args)) return [];
    const message = `"${given.args}" is not a regular expression, in RE2 or in JavaScript, so the condition fails.`;
    return [yaml.problem(path, message, { severity: "warning" })];
  });
}

export function nodesIn(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesIn);
  if (typeof part !== "object" || part === null || !("op" in part)) return [];
  return [part as ASTNode, ...nodesIn((part as ASTNode).args)];
}
