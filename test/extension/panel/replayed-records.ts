import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { CallRecord } from "../../../sandbox/record/record.ts";

const COMMAND = fileURLToPath(new URL("../../../dist/gatehouse.cjs", import.meta.url));

let printed: string | undefined;

/** The poisoned meeting as the real gate decides it. Each caller gets its own copy. */
export function replayedRecords(): CallRecord[] {
  printed ??= execFileSync(process.execPath, [COMMAND, "replay", "poisoned-meeting", "--json"], { encoding: "utf8" });
  return JSON.parse(printed).scenarios[0].calls;
}

export function replayedCall(tool: string): CallRecord {
  return replayedRecords().find((record) => record.tool === tool)!;
}
