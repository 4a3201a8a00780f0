import {
  type Document,
  LineCounter,
  type Node,
  type Scalar,
  type YAMLError,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  visit,
} from "yaml";
import type { Place } from "../record/record.js";
import { isExactNumber } from "../util/json.js";
import { parseYamlDocument } from "../util/parse-yaml.js";
import { messageOf } from "../util/text.js";
import { InputError, type Problem, type Span, startOf, throwIfErrors } from "./problem.js";
import { type Word, markWord } from "./word.js";

const MAX_ALIAS_USES = 10_000;
// With aliases spelled out, since a few lines of them can stand for gigabytes.
const MAX_EXPANDED_SIZE = 8 * 1024 * 1024;
const MAX_DEPTH = 64;

export type Path = readonly PropertyKey[];

/** Finds where a value stands in the file that it came from. */
export type Locator = Pick<YamlFile, "file" | "span" | "place" | "problem">;

export interface Marking extends Partial<Pick<Problem, "severity" | "replacement">> {
  part?: "value" | "key";
  /** The part of a text that is meant. Then `replacement` stands for that alone, and is not quoted. */
  word?: Word;
}

const PLAINER_CAUSES: Partial<Record<YAMLError["code"], string>> = {
  MULTIPLE_DOCS: "The file holds more than one YAML document. Remove the second ---.",
  TAB_AS_INDENT: "YAML does not allow tabs for indentation. Use spaces.",
  BLOCK_AS_IMPLICIT_KEY: 'YAML reads a second key here. Check the indentation, and put text that holds ": " in quotes.',
  TAG_RESOLVE_FAILED: "YAML reads text that starts with ! as a tag. Put it in quotes.",
  MULTILINE_IMPLICIT_KEY: 'This is not "key: value". Look for a missing colon, or a missing space after one.',
  RESOURCE_EXHAUSTION: `The file is nested deeper than the limit of ${MAX_DEPTH}.`,
};

/** A parsed YAML file that knows where each of its values stands. */
export class YamlFile {
  readonly file: string;
  readonly value: unknown;
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;
  readonly #pairsByKey = new WeakMap<Node, Map<string, { key: Node; value: unknown }>>();

  /** Throws an InputError if the text is not YAML, or not what its writer can have meant. */
  constructor(file: string, text: string) {
    this.file = file;
    this.#text = text;
    // The library's own search for repeated keys takes quadratic time.
    this.#document = parseYamlDocument(text.replace(/\r(?!\n)/g, "\n"), {
      lineCounter: this.#lines,
      merge: true,
      prettyErrors: false,
      uniqueKeys: false,
    });
    // One slip sets off a run of further errors, so only the first is worth showing.
    const [error] = [...this.#document.errors, ...this.#document.warnings];
    if (error) throw new InputError([this.#unclosedBefore(error) ?? this.#error(error.pos, causeOf(error, text))]);
    throwIfErrors(this.#misreadings());
    try {
      this.value = this.#document.toJS({ maxAliasCount: MAX_ALIAS_USES });
      checkExpandedSize(this.value);
    } catch (cause) {
      const message = /alias count/.test(messageOf(cause))
        ? `Aliases are used more than the limit of ${MAX_ALIAS_USES} times.`
        : messageOf(cause);
      throw new InputError([{ ...startOf(file), severity: "error", message }]);
    }
  }

  /** Where the value at this path stands, or its key. For a path that is not there, the key of the nearest that is. */
  span(path: Path, part: "value" | "key" = "value"): Span {
    return this.#spanOf(this.#nodeAt(path, part));
  }

  #nodeAt(path: Path, part: "value" | "key"): unknown {
    let node: unknown = this.#document.contents;
    let key: Node | undefined;
    for (const step of path) {
      const found = this.#child(node, step);
      if (!found) return key ?? node;
      ({ key, value: node } = found);
    }
    const isEmpty = !isNode(node) || node.range?.[0] === node.range?.[1];
    return part === "key" || isEmpty ? (key ?? node) : node;
  }

  place(path: Path): Place {
    const { file, line, column } = this.span(path, "key");
    return { file, line, column };
  }

  problem(path: Path, message: string, { part = "value", word, ...rest }: Marking = {}): Problem {
    const node = this.#nodeAt(path, part);
    if (!word || !isNode(node) || !node.range) return { ...this.#spanOf(node), severity: "error", message, ...rest };
    const { start, end, replacement } = markWord(this.#text, node.range[0], node.range[1], word, rest.replacement);
    return { ...this.#spanBetween(start, end), severity: "error", message, ...rest, replacement };
  }

  #child(parent: unknown, step: PropertyKey): { key?: Node; value: unknown } | undefined {
    const node = isAlias(parent) ? parent.resolve(this.#document) : parent;
    if (isSeq(node))
      return typeof step === "number" && step < node.items.length ? { value: node.items[step] } : undefined;
    if (!isMap(node)) return undefined;
    let pairs = this.#pairsByKey.get(node);
    if (!pairs) {
      pairs = new Map(node.items.flatMap(({ key, value }) => (isScalar(key) ? [[keyText(key), { key, value }]] : [])));
      this.#pairsByKey.set(node, pairs);
    }
    const merged = pairs.get("<<")?.value;
    const bases = isSeq(merged) ? merged.items : merged ? [merged] : [];
    return pairs.get(String(step)) ?? bases.map((base) => this.#child(base, step)).find(Boolean);
  }

  /** Valid YAML that would silently mean something else than it shows. */
  #misreadings(): Problem[] {
    const problems: Problem[] = [];
    const anchors = new Set<string>();
    const report = (node: Node, message: string, replacement?: string): void =>
      void problems.push({ ...this.#spanOf(node), severity: "error", message, replacement });
    visit(this.#document, (_, node) => {
      if (isNode(node) && node.anchor) anchors.add(node.anchor);
      if (isAlias(node) && !anchors.has(node.source))
        report(node, `No anchor &${node.source} stands above this alias. If it is text, put it in quotes.`);
      if (
        isScalar(node) &&
        typeof node.value === "number" &&
        (/^\+|^-?0[\dxo]/.test(node.source ?? "") || !isExactNumber(node.value))
      ) {
        report(
          node,
          `YAML reads ${node.source} as the number ${node.value}. If it is a phone number or an id, put it in quotes.`,
          `"${node.source}"`,
        );
      }
      if (
        isScalar(node) &&
        node.type === "PLAIN" &&
        node.source?.includes(" ") &&
        /^[\w-]*\d/.test(node.comment ?? "")
      ) {
        report(
          node,
          `YAML drops everything from "#${node.comment?.split(" ")[0]}" on as a comment. Put the text in quotes, or a space after the #.`,
        );
      }
      if (!isMap(node)) return;
      const keys = new Set<string>();
      for (const { key } of node.items) {
        if (!isScalar(key))
          report(
            isNode(key) ? key : node,
            "A key has to be plain text. Put text that holds brackets or braces in quotes.",
          );
        else if (keys.has(keyText(key))) report(key, `The key "${keyText(key)}" stands twice in this block.`);
        else keys.add(keyText(key));
      }
    });
    return problems;
  }

  /** The parser notices a missing bracket only lines later. */
  #unclosedBefore({ pos: [noticedAt] }: YAMLError): Problem | undefined {
    const lineStart = this.#text.lastIndexOf("\n", noticedAt - 1);
    let found: Problem | undefined;
    visit(this.#document, {
      Collection: (_key, node) => {
        const [start = 0, end = 0] = node.range ?? [];
        const [opening, closing] = isSeq(node) ? ["[", "]"] : ["{", "}"];
        if (this.#text[start] === opening && this.#text[end - 1] !== closing && start < lineStart && node.flow)
          found = this.#error([start, start + 1], `This ${opening} has no ${closing} to close it.`);
      },
    });
    return found;
  }

  #error([start, end]: readonly [number, number], message: string): Problem {
    return { ...this.#spanBetween(start, end), severity: "error", message };
  }

  #spanOf(node: unknown): Span {
    return isNode(node) && node.range ? this.#spanBetween(node.range[0], node.range[1]) : startOf(this.file);
  }

  #spanBetween(start: number, end: number): Span {
    const from = this.#lines.linePos(start);
    const to = this.#lines.linePos(end);
    return { file: this.file, line: from.line, column: from.col, endLine: to.line, endColumn: to.col };
  }
}

function causeOf({ code, message, pos: [start] }: YAMLError, text: string): string {
  if (text.startsWith("${", start - 1)) return 'Inside { } or [ ], a reference needs quotes: "${name.field}".';
  const [line = ""] = text.slice(text.lastIndexOf("\n", start) + 1).split("\n", 1);
  if (line.startsWith("```")) return "This is a Markdown fence, not YAML. Remove the ``` lines.";
  if (/^[ -]*\u00A0|:\u00A0/.test(line)) return "This line has a no-break space where YAML needs an ordinary one.";
  return PLAINER_CAUSES[code] ?? `${message}.`;
}

function keyText(key: Scalar): string {
  return typeof key.value === "symbol" ? "<<" : String(key.value);
}

function checkExpandedSize(root: unknown): void {
  let size = 0;
  const walk = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length + 8 : 8;
    if (size > MAX_EXPANDED_SIZE)
      throw new Error(`With its aliases spelled out, the file passes the limit of ${MAX_EXPANDED_SIZE} bytes.`);
    if (depth > MAX_DEPTH)
      throw new Error(`The file is nested deeper than the limit of ${MAX_DEPTH}, or an alias holds itself.`);
    if (typeof value === "object" && value !== null)
      for (const entry of Object.entries(value).flat()) walk(entry, depth + 1);
  };
  walk(root, 0);
}
