// Finds the vectors under a folder by their shape, and checks each.
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { isJsonObject } from "../sandbox/util/json.js";
import { messageOf } from "../sandbox/util/text.js";
import { checkAuditRecords, isAuditVector } from "./audit-records.js";
import { checkIntents, isIntentVector } from "./intents.js";
import { checkPair, pairOf } from "./jcs-pairs.js";
import { checkMcpVector, isMcpVector } from "./mcp-framework.js";
import { KINDS, type Kind, type Outcome } from "./outcome.js";
import { checkOwnVectors, isOwnVector } from "./own-vectors.js";
import { parseJson } from "./parse-json.js";

/** Every vector file has at least two of these, so one is left after a changed byte. */
const VECTOR_KEY = /"(?:canonical_json|intent_hash|protected_body|gatehouse_vectors|tool_bindings)"\s*:/;

export interface Report {
  /** One for each kind that was found. */
  counts: { kind: Kind; passed: number; total: number }[];
  /** `file` is relative to the folder. */
  failures: (Outcome & { file: string })[];
}

export async function checkFolder(folder: string): Promise<Report> {
  const outcomes: Report["failures"] = [];
  const files = new Set(jsonFilesUnder(resolve(folder)).map((file) => pairOf(file)?.input ?? file));
  for (const file of files) {
    const pair = pairOf(file);
    const found = pair ? [checkPair(pair)] : await checkFile(readFileSync(file));
    outcomes.push(...found.map((outcome) => ({ file: relative(folder, file), ...outcome })));
  }
  const failures = outcomes.filter(({ problems }) => problems.length > 0);
  const counts = KINDS.map((kind) => {
    const among = (some: Outcome[]) => some.filter((outcome) => outcome.kind === kind).length;
    return { kind, passed: among(outcomes) - among(failures), total: among(outcomes) };
  });
  return { counts: counts.filter(({ total }) => total > 0), failures };
}

/** The outcome of each case in a file: none if it is no vector. */
export async function checkFile(bytes: Buffer): Promise<Outcome[]> {
  let file: unknown;
  try {
    file = parseJson(bytes);
  } catch (error) {
    if (!VECTOR_KEY.test(bytes.toString("latin1"))) return [];
    const problems = [{ message: `the file is not JSON in UTF-8: ${messageOf(error)}` }];
    return [{ kind: "damaged vector files", name: "whole file", problems }];
  }
  if (!isJsonObject(file)) return [];
  if (isOwnVector(file)) return checkOwnVectors(file);
  if (isAuditVector(file)) return checkAuditRecords(file);
  if (!isIntentVector(file)) return [];
  return [...(await checkIntents(file)), ...(isMcpVector(file) ? await checkMcpVector(file) : [])];
}

/** A link to a file is read. A link to a folder is not followed, since it may lead in a circle. */
function jsonFilesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules" && name !== ".git")
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return jsonFilesUnder(path);
      return entry.name.endsWith(".json") && statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
    })
    .toSorted();
}
