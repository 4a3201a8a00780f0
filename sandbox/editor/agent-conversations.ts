// A project's latest conversations with its agents: those that came by hooks, and those that only left a transcript.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { eventStoreOf, logFileOf, loggedConversations } from "../agents/background/stored.js";
import { AGENT_TITLES } from "../agents/names.js";
import { recentTranscripts } from "../agents/transcripts/recent.js";
import { LineRecords, parseLine } from "../audit/line-records.js";
import type { CallRecord } from "../record/record.js";
import { clip } from "../util/text.js";

const TITLE_LENGTH = 120;

export interface AgentConversation {
  /** The first thing that the user typed. Empty if that is not known. */
  title: string;
  agent: string;
  modifiedAt: number;
  /** Set if its calls were judged as they happened. */
  hooked?: { id: string; log: string };
  transcript?: string;
}

/** The latest comes first. A conversation with both a log and a transcript is listed once. */
export async function agentConversations(project: string, limit: number): Promise<AgentConversation[]> {
  const hooked = new Map<string, AgentConversation>();
  for (const { id, modifiedAt } of (await loggedConversations(project)).slice(0, limit)) {
    const log = logFileOf(project, id);
    const first = await firstCallIn(log).catch(() => undefined);
    if (!first) continue;
    const title = clip((first.userSaid ?? "").replace(/\s+/g, " ").trim(), TITLE_LENGTH);
    hooked.set(id, { title, agent: first.conversation.label, modifiedAt, hooked: { id, log } });
  }

  const store = eventStoreOf(project);
  const all = [...hooked.values()];
  for (const { file, format, id, modifiedAt, title } of await recentTranscripts(project, limit)) {
    const same = hooked.get(store.conversationOf(id) ?? "");
    if (same) Object.assign(same, { transcript: same.transcript ?? file, title: title || same.title });
    else all.push({ title, agent: AGENT_TITLES[format], modifiedAt, transcript: file });
  }
  return all.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, limit);
}

async function firstCallIn(log: string): Promise<CallRecord | undefined> {
  const input = createReadStream(log);
  try {
    for await (const line of createInterface({ input }))
      return new LineRecords().take(parseLine(Buffer.from(line)), { offset: 0, length: line.length })?.record;
    return undefined;
  } finally {
    input.destroy();
  }
}
