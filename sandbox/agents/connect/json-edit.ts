// Edits of JSON with comments that touch no neighbour, which jsonc-parser's `modify` does. `remove` undoes `append`.
import { type Node, createScanner, parseTree } from "jsonc-parser";
import type { Json } from "../../util/json.js";

export type Path = readonly (string | number)[];

/** Of two equal keys the last counts, as it does for the agents. */
export function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce(childOf, parseTree(text, [], { allowTrailingComma: true }));
}

export function childOf(node: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === "number") return node?.type === "array" ? node.children?.[step] : undefined;
  if (node?.type !== "object") return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
}

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

/** Adds a last item to a list, or with `key` to an object, laid out like what is there. */
export function append(text: string, container: Node, value: Json, key?: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const tail = tokensIn(text, last ? endOf(last) : container.offset + 1, close);
  const at = tail.at(-1)?.end ?? (last ? endOf(last) : container.offset + 1);
  const hasComma = tail.some((token) => token.text === ",");
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;

  const laidOutLike = last || tail.length > 0 ? container : container.parent?.parent;
  const isOneLine = laidOutLike !== undefined && !/[\r\n]/.test(textOf(text, laidOutLike));
  const lineEnd = lineEndOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const startsLine = last && /[\r\n]/.test(text.slice(container.offset, last.offset));
  const newLine = lineEnd + (startsLine ? indentAt(text, last.offset) : outer + unit);
  const item = isOneLine
    ? `${last ? " " : ""}${name}${JSON.stringify(value)}`
    : newLine + name + JSON.stringify(value, null, unit).replaceAll("\n", newLine);

  if (!last && tail.length === 0) return splice(text, at, close, isOneLine ? item : item + lineEnd + outer);
  const added = splice(text, at, at, hasComma ? `${item},` : item);
  return last && !hasComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Takes out a value with its key, the space before it and one comma. The comments around it stay. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === "property" ? value.parent : value;
  const container = item.parent!;
  const siblings = container.children ?? [];
  const [previous, next] = [siblings[siblings.indexOf(item) - 1], siblings[siblings.indexOf(item) + 1]];
  const from = previous ? endOf(previous) : container.offset + 1;
  const before = tokensIn(text, from, item.offset);
  const commaBefore = before.find((token) => token.text === ",");
  const commaAfter = tokensIn(text, endOf(item), next?.offset ?? endOf(container)).find((token) => token.text === ",");

  const rest = (commaAfter ? splice(text, commaAfter.end - 1, commaAfter.end, "") : text).slice(endOf(item));
  const wouldJoinComment = before.at(-1)?.text.startsWith("//") && !/^[ \t]*[\r\n]/.test(rest);
  const left = text.slice(0, wouldJoinComment ? item.offset : (before.at(-1)?.end ?? from)) + rest;
  return commaBefore && !commaAfter ? splice(left, commaBefore.end - 1, commaBefore.end, "") : left;
}

export function replace(text: string, node: Node, written: string): string {
  return splice(text, node.offset, endOf(node), written);
}

export function textOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

/** Whether a list or an object holds nothing, not even a comment. */
export function isBare(text: string, container: Node): boolean {
  return /^[[{]\s*[\]}]$/.test(textOf(text, container));
}

export function hasComment(text: string, node: Node): boolean {
  return tokensIn(text, node.offset, endOf(node)).some((token) => token.text.startsWith("/"));
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? "";
}

/** All but white space. */
function tokensIn(text: string, from: number, to: number): { text: string; end: number }[] {
  const scanner = createScanner(text);
  const tokens = [];
  for (scanner.setPosition(from); scanner.getPosition() < to;) {
    const start = scanner.getPosition();
    scanner.scan();
    const end = scanner.getPosition();
    if (text.slice(start, end).trim() !== "") tokens.push({ text: text.slice(start, end), end });
  }
  return tokens;
}
