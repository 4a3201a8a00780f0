// Where each agent keeps the transcripts of a conversation's subagents. Copilot CLI and VS Code keep them inline.
import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pathsBelow, pathsIn, rolloutsIn } from "./folders.js";
import { readHead, type Opened } from "./head.js";

const DAY = 24 * 60 * 60 * 1000;

export async function subagentsOf({ file, id, format, isSubagent }: Opened): Promise<string[]> {
  // The id is text from the file, and must not lead out of the folder.
  if (isSubagent || !/^[\w-]+$/.test(id)) return [];
  const folder = dirname(file);
  switch (format.agent) {
    case "claude": {
      const named = [...new Set([basename(file, ".jsonl"), id])].map((name) => join(folder, name, "subagents"));
      const found = named.flatMap((each) => [
        pathsIn(each, /\.jsonl$/),
        pathsBelow(each, /^workflows$/, /./, /^agent-.*\.jsonl$/),
      ]);
      // Older versions put them beside the conversation.
      const beside = await startedBy(id, await pathsIn(folder, /^agent-.*\.jsonl$/));
      return [...(await Promise.all(found)).flat(), ...beside];
    }
    case "codex":
      return startedBy(id, await rolloutsDuring(file));
    case "gemini":
      return pathsIn(join(folder, id), /\.jsonl?$/);
    default:
      return [];
  }
}

/** Also those that a subagent started, which come later in `files`. */
async function startedBy(id: string, files: string[]): Promise<string[]> {
  const parents = new Set([id]);
  const found: string[] = [];
  for (const file of files) {
    const head = await readHead(file).catch(() => undefined);
    if (!head?.isSubagent || !parents.has(head.parent ?? "")) continue;
    parents.add(head.id);
    found.push(file);
  }
  return found;
}

/** A rollout's name starts with its local time, which can be a day from UTC. */
async function rolloutsDuring(file: string): Promise<string[]> {
  const folder = resolve(dirname(file));
  const isFiled = /\d{4}[/\\]\d\d[/\\]\d\d$/.test(folder);
  if (!isFiled) return pathsIn(folder, /^rollout-.*\.jsonl$/);
  const first = basename(file).slice(0, "rollout-0000-00-00T00-00-00".length);
  const last = `rollout-${new Date((await stat(file)).mtimeMs + DAY).toISOString()}`;
  const all = await rolloutsIn(join(folder, "..", "..", ".."));
  return all.filter((each) => basename(each) >= first && basename(each) <= last);
}
