// Completion and hover. Both ask which words fit at the cursor; hover then picks the one that is written there.
import { clip, visible } from "../util/text.js";
import { scalarText } from "../yaml/yaml-text.js";
import { type Cursor, cursorAt, keysOf, textsOf } from "./cursor.js";
import { type Format, type JsonSchema, schemasAt } from "./formats.js";
import { meaningOf } from "./glossary.js";
import { namesAt, namesInside } from "./names.js";
import type { Knowledge, Word } from "./vocabulary.js";

const MAX_ABOUT = 1500;

export interface Suggestion extends Word {
  /** What takes the place of the text from `start` to `end`. Empty if it cannot be written there. */
  text: string;
}

interface Stretch {
  start: number;
  end: number;
}

export function completionsAt(
  format: Format,
  text: string,
  offset: number,
  knowledge: Knowledge,
): (Stretch & { suggestions: Suggestion[] }) | undefined {
  const cursor = cursorAt(text, offset);
  if (!cursor) return undefined;
  const { suggestions, ...stretch } = fitting(format, cursor, knowledge);
  const isItem = typeof cursor.path.at(-1) === "number";
  const taken = new Set([
    ...keysOf(cursor.valueAt(cursor.path)),
    ...(isItem ? textsOf(cursor.valueAt(cursor.path.slice(0, -1))) : []),
  ]);
  const fresh = suggestions.filter(
    ({ label, text: typed, isTaken }) => typed !== "" && !isTaken && !taken.has(label) && taken.add(label),
  );
  return { ...stretch, suggestions: fresh.map((word) => ({ ...word, about: word.about && shown(word.about) })) };
}

export function hoverAt(
  format: Format,
  text: string,
  offset: number,
  knowledge: Knowledge,
): (Stretch & { about: string }) | undefined {
  const cursor = cursorAt(text, offset);
  if (!cursor) return undefined;
  const { suggestions, start, end } = fitting(format, cursor, knowledge);
  const written = text.slice(start, end);
  const about = suggestions.find(({ label, kind }) =>
    kind === "constant" ? label.toLowerCase() === written.toLowerCase() : label === written,
  )?.about;
  return about ? { start, end, about: shown(about) } : undefined;
}

function fitting(format: Format, cursor: Cursor, knowledge: Knowledge): Stretch & { suggestions: Suggestion[] } {
  const { offset, path, part, before, after, quoted } = cursor;
  const inside = part === "value" ? namesInside(format, cursor, knowledge) : undefined;
  if (inside) {
    return {
      start: offset - inside.typed.length,
      end: offset + after.search(/[^\p{L}\d_]|$/u),
      suggestions: inside.words.map(withinText),
    };
  }

  const schemas = schemasAt(format, path);
  const isItem = typeof path.at(-1) === "number";
  const keys =
    part === "value" && !isItem ? [] : [...keyWords(format, cursor), ...namesAt(format, "keys", cursor, knowledge)];
  const values =
    part === "key" || (part === "bare" && !isItem)
      ? []
      : [...namesAt(format, "values", cursor, knowledge), ...schemas.flatMap(constantsOf)];
  const spelled = (words: Word[], ending: string): Suggestion[] =>
    words.map((word) =>
      quoted
        ? withinQuotes(word)
        : { ...word, text: (word.kind === "constant" ? word.label : scalarText(word.label)) + ending },
    );
  return {
    // A text that is left open runs on into other lines.
    start: offset - before.slice(before.lastIndexOf("\n") + 1).length,
    end: offset + after.search(/[\r\n]|$/),
    suggestions: [...spelled(keys, part === "key" ? "" : ": "), ...spelled(values, "")],
  };
}

function keyWords(format: Format, { path }: Cursor): Word[] {
  return schemasAt(format, path)
    .flatMap(({ properties = {} }) => Object.keys(properties))
    .map((label) => ({
      label,
      kind: "key",
      about: schemasAt(format, [...path, label]).find(({ description }) => description)?.description,
    }));
}

function constantsOf({ enum: listed = [], const: only, type }: JsonSchema): Word[] {
  const truths = [type].flat().includes("boolean") ? [true, false] : [];
  return [...listed, ...(only === undefined ? [] : [only]), ...truths]
    .map(String)
    .map((label) => ({ label, kind: "constant", about: meaningOf(label) }));
}

/** A text that is already begun may have any quotes or none, so only a word that needs no escape can go into it. */
function withinText(word: Word): Suggestion {
  return { ...word, text: /^[\p{L}\d_./$@-]+$/u.test(word.label) ? word.label : "" };
}

/** Between quotes of either sort, a path's brackets are safe too. */
function withinQuotes(word: Word): Suggestion {
  return /^[\p{L}\d_.*[\]-]+$/u.test(word.label) ? { ...word, text: word.label } : withinText(word);
}

function shown(about: string): string {
  return clip(about, MAX_ABOUT).split(/\r?\n/).map(visible).join("\n");
}
