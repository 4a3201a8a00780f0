// What `connect` found and made in a project, so that it can take back exactly that. Everything works without it.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { AGENTS } from "../names.js";
import { stateFolderOf } from "../project.js";

const memorySchema = z.object({
  version: z.literal(1),
  /** From the project's folder. Two agents may share one. */
  madeFolders: z.array(z.string()),
  agents: z.partialRecord(
    z.enum(AGENTS),
    z.object({ madeFile: z.boolean(), places: z.record(z.string(), z.string()), blank: z.string().optional() }),
  ),
});

export type Memory = z.infer<typeof memorySchema>;

export function readMemory(project: string): Memory {
  try {
    return memorySchema.parse(JSON.parse(readFileSync(fileOf(project), "utf8")));
  } catch {
    return { version: 1, madeFolders: [], agents: {} };
  }
}

export function writeMemory(project: string, memory: Memory): void {
  const file = fileOf(project);
  try {
    if (Object.keys(memory.agents).length + memory.madeFolders.length === 0) return rmSync(file, { force: true });
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(memory), { mode: 0o600 });
  } catch {
    // A removal then has to guess whether an empty list, file or folder was there before.
  }
}

function fileOf(project: string): string {
  return join(stateFolderOf(project), "connect.json");
}
