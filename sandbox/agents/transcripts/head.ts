// Tells a transcript's format by its content, and reads what it says of itself.
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import type { Format, Head } from "./format.js";
import { gemini } from "./gemini.js";
import { recordsOf, type Records } from "./records.js";
import { vscode } from "./vscode.js";

const FORMATS = [claude, codex, copilot, gemini, vscode];
/** Claude Code can start a file with hundreds of titles and snapshots. */
const MAX_LINES_TO_FORMAT = 5000;
const MAX_LINES_TO_FOLDER = 50;

export interface Opened extends Head {
  file: string;
  id: string;
  format: Format;
  records: () => Records;
}

export async function readHead(file: string): Promise<Opened> {
  const records = await recordsOf(file);
  let format: Format | undefined;
  let head: Head = {};
  let linesLeft = MAX_LINES_TO_FORMAT;
  for await (const record of records()) {
    if (--linesLeft < 0) break;
    if (typeof record === "string") continue;
    if (!format) {
      format = FORMATS.find((each) => each.headOf(record));
      if (format && format !== claude) linesLeft = MAX_LINES_TO_FOLDER;
    }
    const more = format?.headOf(record) ?? {};
    head = {
      id: head.id || more.id,
      folder: head.folder || more.folder,
      parent: head.parent || more.parent,
      isSubagent: head.isSubagent ?? more.isSubagent,
    };
    if (head.folder) break;
  }
  if (!format)
    throw new Error(
      "It is not a transcript of Claude Code, Codex, Copilot CLI or Gemini CLI, nor a chat exported from VS Code.",
    );
  const chats = [dirname(file), dirname(dirname(file))].find((folder) => basename(folder) === "chats");
  const root = format === gemini && chats ? await geminiProjectOf(dirname(chats)) : undefined;
  const id = head.id || basename(file).replace(/\.jsonl?$/, "");
  return { ...head, file, id, folder: root || head.folder || undefined, format, records };
}

/** Gemini CLI notes the working folder beside its chats. Older versions do not. */
export function geminiProjectOf(folder: string): Promise<string | undefined> {
  return readFile(join(folder, ".project_root"), "utf8").then(
    (text) => text.trim(),
    () => undefined,
  );
}
