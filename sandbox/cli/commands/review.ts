import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { connectedAgents } from "../../agents/connect/connected.js";
import { AGENTS, AGENT_TITLES, type Agent } from "../../agents/names.js";
import { openOwnConfig, ownConfigFile } from "../../agents/own-config.js";
import { projectOf } from "../../agents/project.js";
import { review } from "../../agents/review.js";
import { type Transcript, openTranscript } from "../../agents/transcripts/open.js";
import { recentTranscripts } from "../../agents/transcripts/recent.js";
import type { Config } from "../../config/config.js";
import { visible } from "../../util/text.js";
import { InputError, shortPath } from "../../yaml/problem.js";
import { ReviewAccount } from "../output/agent-calls.js";
import { paintFor } from "../output/terminal.js";

const MAX_SEARCHED = 100;

interface ReviewFlags {
  config?: string;
  json?: boolean;
  all?: boolean;
}

export async function reviewCommand(files: string[], flags: ReviewFlags): Promise<number> {
  const configFile = flags.config ?? ownConfigFile(process.cwd());
  const config = configFile === undefined ? undefined : openOwnConfig(configFile);
  const transcripts: Transcript[] = [];
  // All are opened first, so that a wrong name is not found after half of the output.
  const agent = files.length === 1 && !existsSync(files[0]!) ? AGENTS.find((name) => name === files[0]) : undefined;
  for (const file of files.length > 0 && !agent ? files : await latestFiles(agent))
    transcripts.push(await openTranscript(file));
  await (flags.json ? printJson(transcripts, config) : printAccounts(transcripts, config, flags.all ?? false));
  return 0;
}

async function latestFiles(agent: Agent | undefined): Promise<string[]> {
  const project = projectOf(process.cwd());
  const recent = await recentTranscripts(project, agent ? MAX_SEARCHED : 1);
  const latest = recent.find(({ format }) => format === (agent ?? format));
  if (latest) return [latest.file, ...(await openTranscript(latest.file)).subagents];
  const agents = agent ? AGENT_TITLES[agent] : "Claude Code, Codex, Copilot CLI or Gemini CLI";
  throw new InputError(
    `No conversation of ${agents} was found for ${project}. Run this in the folder where you use your agent, or name a transcript. In VS Code, "Chat: Export Chat" writes one.`,
  );
}

async function printJson(transcripts: readonly Transcript[], config: Config | undefined): Promise<void> {
  await print('{"conversations":[');
  for (const [index, transcript] of transcripts.entries()) {
    const { file, format, unknown } = transcript;
    await print(`${index > 0 ? "," : ""}\n{"file":${JSON.stringify(file)},"format":"${format}","calls":[`);
    let separator = "";
    for await (const record of review(transcript, config)) {
      await print(`${separator}\n${JSON.stringify(record)}`);
      separator = ",";
    }
    await print(`\n],"unknownLines":${JSON.stringify(Object.fromEntries(unknown))}}`);
  }
  await print("\n]}\n");
}

async function printAccounts(
  transcripts: readonly Transcript[],
  config: Config | undefined,
  all: boolean,
): Promise<void> {
  const paint = paintFor(process.stdout);
  const reviewed = new Set(transcripts.map(({ file }) => resolve(file)));
  for (const transcript of transcripts) {
    const { file, format, isSubagent, subagents, unknown } = transcript;
    const account = new ReviewAccount(paint, all);
    const title = `${AGENT_TITLES[format]}${isSubagent ? ", a subagent" : ""}`;
    await print(`${paint.bold(title)}  ${paint.dim(visible(shortPath(file)))}\n`);
    for await (const record of review(transcript, config)) await print(account.linesFor(record));
    const left = subagents.filter((other) => !reviewed.has(resolve(other)));
    await print(`${account.closing(unknown, left)}\n\n`);
  }
  const under = config ? `${visible(shortPath(config.file))} and the presets` : "the presets";
  const { format } = transcripts[0]!;
  const next = connectedAgents(projectOf(process.cwd())).some(({ agent }) => agent === format)
    ? "A review does not know which calls you approved."
    : `To have calls judged as they happen: gatehouse connect ${format}`;
  await print(`Judged under ${under}. Nothing was run. ${next}\n`);
}

/** Waits for a slow reader, so that a long review is not held in memory. */
async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain").catch(() => process.exit(0));
}
