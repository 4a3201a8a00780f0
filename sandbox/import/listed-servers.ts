// The servers that a file lists, whichever editor or agent it is for, each in the form of an mcp.json's entry.
import { basename, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import type { ZodError } from "zod";
import { listOf, objectOf } from "../agents/loose-json.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { InputError } from "../yaml/problem.js";
import { readText } from "../yaml/read-text.js";
import { fromCodex } from "./codex-server.js";

/** Gemini CLI and Copilot CLI fill $NAME as well as ${NAME}. */
const FILLS_BARE_VARIABLES = /[\\/](?:\.gemini[\\/]settings|\.github[\\/]mcp|mcp-config)\.json$/;

export interface ListedServer {
  name: string;
  /** Not checked yet. */
  given: unknown;
  /** Its settings that Gatehouse has no counterpart of. */
  leftOut?: string[];
  /** Why it could not be brought into that form. */
  malformed?: ZodError;
}

export const isToml = (file: string): boolean => /\.toml$/i.test(file);

export async function listedServers(file: string, project: string): Promise<ListedServer[]> {
  if (isToml(file)) {
    const servers = objectOf((await parseToml(file))["mcp_servers"]);
    return Object.entries(servers).map(([name, server]) => ({ name, ...fromCodex(server) }));
  }
  const settings = objectOf(parseWithComments(file));
  const forProject = basename(file) === ".claude.json" ? claudeEntryOf(project, settings) : {};
  const lists = [objectOf(settings["mcp"])["servers"], settings["mcpServers"], settings["servers"]];
  const servers = new Map([...lists, forProject["mcpServers"]].flatMap((list) => Object.entries(objectOf(list))));
  return Array.from(servers, ([name, server]) => {
    if (listOf(forProject["disabledMcpServers"]).includes(name)) return { name, given: { disabled: true } };
    return { name, given: FILLS_BARE_VARIABLES.test(file) ? withBraces(server) : server };
  });
}

function claudeEntryOf(project: string, { projects }: JsonObject): JsonObject {
  return objectOf(Object.entries(objectOf(projects)).find(([folder]) => resolve(folder) === project)?.[1]);
}

/** A $ inside a word is left alone, since a password may hold one. */
function withBraces(value: Json): Json {
  if (typeof value === "string") return value.replace(/(?<![^\s=])\$([A-Z_][A-Z\d_]*)(?![^\s/&])/g, "$${$1}");
  if (Array.isArray(value)) return value.map(withBraces);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withBraces(member)]));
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
  const source = readText(file);
  const errors: ParseError[] = [];
  const value = parse(source, errors, { allowTrailingComma: true }) as Json;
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
