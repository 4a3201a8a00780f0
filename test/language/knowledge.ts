import { resolve } from "node:path";
import { loadConfig } from "../../sandbox/config/config.js";
import { KnownTools, type ProvidedTool } from "../../sandbox/config/known-tools.js";
import { readText } from "../../sandbox/yaml/read-text.js";

export const CONFIG_FILE = resolve("gatehouse.yaml");

export const reading = (text: string) => (file: string) => (file === CONFIG_FILE ? text : readText(file));

export function knowledgeOf(text: string, provided?: ProvidedTool[]) {
  const config = loadConfig(CONFIG_FILE, reading(text));
  return { config, tools: new KnownTools(config, provided) };
}

const text = { type: "string" };
const edit = { type: "object", properties: { oldText: text, newText: { ...text, description: "What to put there." } } };
export const EDIT_FILE: ProvidedTool = {
  ...providedTool("edit_file"),
  inputSchema: {
    type: "object",
    properties: { path: text, edits: { type: "array", items: edit }, dryRun: { type: "boolean" } },
  },
};

export function providedTool(name: string, ...argumentNames: string[]): ProvidedTool {
  const properties = Object.fromEntries(argumentNames.map((argument) => [argument, { type: "string" }]));
  const inputSchema = { type: "object", properties, required: argumentNames };
  return { name, inputSchema, boundInCode: false, readOnlyHint: false };
}
