// The definitions that a person has accepted for pinned tools. They are kept whole, so that a change can be shown.
import { existsSync, renameSync, writeFileSync } from "node:fs";
import * as z from "zod";
import type { ToolDefinition } from "../gate/tool.js";
import { messageOf } from "../util/text.js";
import { InputError, startOf } from "../yaml/problem.js";
import { MAX_FILE_BYTES, readText } from "../yaml/read-text.js";

const PINS_VERSION = 1;

const pinsSchema = z.object({
  version: z.literal(PINS_VERSION, `This Gatehouse reads version ${PINS_VERSION} of this file.`),
  tools: z.record(z.string(), z.looseObject({ name: z.string(), inputSchema: z.looseObject({}) })),
});

export type Pins = ReadonlyMap<string, ToolDefinition>;

/** gatehouse.pins.json, beside gatehouse.yaml. */
export function pinsFileOf(configFile: string): string {
  return `${configFile.replace(/\.ya?ml$/i, "")}.pins.json`;
}

/** Throws an InputError if the file is damaged. */
export function readPins(configFile: string): Pins {
  const file = pinsFileOf(configFile);
  if (!existsSync(file)) return new Map();
  const text = readText(file);
  try {
    return new Map(Object.entries(pinsSchema.parse(JSON.parse(text)).tools as Record<string, ToolDefinition>));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error);
    const message = `The accepted definitions cannot be read (${cause}). Restore the file, or delete it and accept them again.`;
    throw new InputError([{ ...startOf(file), severity: "error", message }]);
  }
}

export function addPins(configFile: string, definitions: readonly ToolDefinition[]): void {
  const file = pinsFileOf(configFile);
  const pins = new Map([...readPins(configFile), ...definitions.map((one) => [one.name, one] as const)]);
  const tools = Object.fromEntries([...pins].toSorted(([a], [b]) => (a < b ? -1 : 1)));
  const text = `${JSON.stringify({ version: PINS_VERSION, tools }, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new InputError(`With these definitions, ${file} would pass the limit of ${MAX_FILE_BYTES} bytes.`);
  writeFileSync(`${file}.new`, text);
  renameSync(`${file}.new`, file);
}
