// Where in a YAML file the cursor stands, also while the file is half-typed.
import { type Document, isPair, isScalar, isSeq, visit } from "yaml";
import { parseYamlDocument } from "../util/parse-yaml.js";
import type { Path } from "../yaml/yaml-file.js";

// A private-use character, typed at the cursor so that even an empty place parses to a node that can be found.
const MARK = "\uE7A1";

export interface Cursor {
  offset: number;
  /** Of the value that it is in, or of the block whose key it is in. */
  path: Path;
  /** `bare`: a word with no colon yet, which may become a key or a list's item. */
  part: "key" | "value" | "bare";
  /** The key or value as it is written on either side, without its quotes. */
  before: string;
  after: string;
  quoted: boolean;
  /** What the rest of the file holds at a path, as far as it can be read. */
  valueAt(path: Path): unknown;
}

/** Undefined in a comment, and where the text is too broken to tell. */
export function cursorAt(text: string, offset: number): Cursor | undefined {
  const [head, tail] = [text.slice(0, offset), text.slice(offset)].map((half) => half.replaceAll(MARK, " ")) as [
    string,
    string,
  ];
  // Without its colon, a new key would run on into the next line.
  const startsLine = /^\uFEFF? *(?:- +)*[\w-]*$/.test(head.slice(head.lastIndexOf("\n") + 1));
  const restOfWord = startsLine ? /^[\w-]*(?= *(?:\r?\n|$)| +#)/.exec(tail)?.[0] : undefined;
  const isBare = restOfWord !== undefined;
  const marked = head + MARK + (isBare ? `${restOfWord}:${tail.slice(restOfWord.length)}` : tail);
  const document = parseYamlDocument(marked, { merge: true, uniqueKeys: false, logLevel: "silent" });

  let cursor: Cursor | undefined;
  visit(document, {
    Scalar(role, node, ancestors) {
      const [start, end] = node.range ?? [0, 0];
      if (offset < start || offset >= end) return undefined;
      const chain = [...ancestors, node];
      const path = ancestors.flatMap((parent, index): PropertyKey[] => {
        const child = chain[index + 1];
        if (isSeq(parent)) return [parent.items.indexOf(child)];
        return isPair(parent) && parent.value === child && isScalar(parent.key) ? [String(parent.key.source)] : [];
      });
      const quote = node.type?.startsWith("QUOTE") ? marked.charAt(start) : "";
      const hasColon = !isBare && /^ *:/.test(marked.slice(end));
      const written = marked.slice(offset + 1, end);
      const value = readable(document);
      cursor = {
        offset,
        path,
        part: role !== "key" ? "value" : hasColon ? "key" : "bare",
        before: marked.slice(start + quote.length, offset),
        after: restOfWord ?? (quote && written.endsWith(quote) ? written.slice(0, -1) : written),
        quoted: quote !== "",
        valueAt: (at) => at.reduce(memberOf, value),
      };
      return visit.BREAK;
    },
  });
  return cursor;
}

/** The keys of a block, but for the one being typed. */
export function keysOf(value: unknown): string[] {
  const isBlock = typeof value === "object" && value !== null && !Array.isArray(value);
  return isBlock ? Object.keys(value).filter((key) => !key.includes(MARK)) : [];
}

/** The texts in a list, or the one text, but for the one being typed. */
export function textsOf(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === "string" && !item.includes(MARK));
}

export function memberOf(value: unknown, key: PropertyKey): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

function readable(document: Document): unknown {
  try {
    return document.toJS();
  } catch {
    // An alias with no anchor. The format's own keys and words can still be offered.
    return undefined;
  }
}
