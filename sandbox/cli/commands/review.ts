import { once } from "node:events";
import { resolve } from "node:path";
import { AGENT_TITLES } from "../../agents/names.js";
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
  for (const file of files.length > 0 ? files : await latestFiles()) transcripts.push(await openTranscript(file));
  await (flags.json ? printJson(transcripts, config) : printAccounts(transcripts, config, flags.all ?? false));
  return 0;
}

async function latestFiles(): Promise<string[]> {
  const project = projectOf(process.cwd());
  const [latest] = await recentTranscripts(project, 1);
  if (latest) return [latest.file, ...(await openTranscript(latest.file)).subagents];
  const agents = "Claude Code, Codex, Copilot CLI or Gemini CLI";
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
  await print(
    `Judged under ${under}. Nothing was run. To have calls judged as they happen: gatehouse connect ${transcripts[0]!.format}\n`,
  );
}

/** Waits for a slow reader, so that a long review is not held in memory. */
async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain").catch(() => process.exit(0));
}
