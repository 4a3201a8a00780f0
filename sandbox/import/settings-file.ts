// Reads a client's file: TOML, or JSON with comments.
import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { objectOf } from "../agents/loose-json.js";
import { type Json, type JsonObject, own } from "../util/json.js";
import { InputError } from "../yaml/problem.js";
import { MAX_FILE_BYTES, readText } from "../yaml/read-text.js";

export const isToml = (file: string): boolean => /\.toml$/i.test(file);

export async function readSettings(file: string): Promise<JsonObject> {
  return isToml(file) ? parseToml(file) : objectOf(parseWithComments(file));
}

/** The value under these keys, one inside the other. */
export function valueAt(settings: Json | undefined, ...keys: string[]): Json | undefined {
  return keys.reduce((value, key) => own(objectOf(value), key), settings);
}

async function parseToml(file: string): Promise<JsonObject> {
  const toml = await import("smol-toml");
  try {
    return toml.parse(readText(file), { integersAsBigInt: "asNeeded" }) as JsonObject;
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a secret.
    const cause = error.message.split("\n", 1)[0]!.replace("Invalid TOML document: ", "");
    throw syntaxError(file, error.line, error.column, `This is not TOML: ${cause}.`);
  }
}

function parseWithComments(file: string): Json {
  // Claude Code's file holds its history too, and outgrows the limit on other files.
  const isLarge =
    file.endsWith(".claude.json") && (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES;
  const source = isLarge ? readFileSync(file, "utf8") : readText(file);
  const errors: ParseError[] = [];
  const value = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true }) as Json;
  if (!errors[0]) return value;
  const lines = source.slice(0, errors[0].offset).split("\n");
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw syntaxError(file, lines.length, (lines.at(-1)?.length ?? 0) + 1, `This is not JSON: ${cause}.`);
}

function syntaxError(file: string, line: number, column: number, message: string): InputError {
  return new InputError([{ file, line, column, endLine: line, endColumn: column + 1, severity: "error", message }]);
}
