// `gatehouse hook`: passes one event to the project's background process, and gives the agent the answer.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { messageOf, visible } from "../../util/text.js";
import { ask } from "../background/link.js";
import { keepMissed } from "../background/missed.js";
import type { HookRequest } from "../background/protocol.js";
import { AGENTS, type Agent, HOOK_FILES } from "../names.js";
import { projectOf, stateFolderOf } from "../project.js";
import { denialFor, phaseOf } from "./wire.js";

/** Every agent runs the tool when its hook times out, so the hook has to give up first. */
const DEADLINE_MS = 25_000;
const MAX_EVENT_BYTES = 64 * 1024 * 1024;
/** The one exit code on which every agent stops the call. */
const STOP = 2;

export async function runHook(args: readonly string[]): Promise<void> {
  const auditOnly = args.some((arg) => /^(?:--mode=)?audit-only$/.test(arg));
  const [name, event] = args.filter((arg, index) => !arg.startsWith("-") && args[index - 1] !== "--mode");
  const agent = AGENTS.find((known) => known === name);
  let payload: JsonObject | undefined;
  let keepForLater = (): void => {};

  function deny(reason: string, notice: string, exitCode = 0): void {
    const answer = JSON.stringify(denialFor(payload ?? {}, agent ?? "claude", reason, notice));
    end(exitCode, `${answer}\n`, exitCode === 0 ? "" : `${reason}\n`);
  }

  function fail(error: unknown): void {
    const cause = visible(messageOf(error));
    const isCall = payload === undefined || phaseOf(payload, event) === "before";
    if (isCall && !auditOnly) {
      const why = `Gatehouse could not check this call, so it did not run. ${cause}`;
      return deny(`${why} Do not try another way. Tell the user.`, why, payload ? 0 : STOP);
    }
    // Any other exit code would drop the user's message, or the tool's result.
    if (!isCall) keepForLater();
    end(0, "", `Gatehouse could not take this event in. ${cause}\n`);
  }

  process.on("uncaughtException", fail);
  setTimeout(() => fail(new Error(`There was no answer within ${DEADLINE_MS / 1000} seconds.`)), DEADLINE_MS).unref();
  try {
    if (!agent) throw new Error(`The hook names no agent. The agents are ${AGENTS.join(", ")}.`);
    payload = readEvent();
    const phase = phaseOf(payload, event);
    if (phase === "other") return;
    const project = projectFor(agent, payload);
    const request: HookRequest = { type: "hook", agent, phase, auditOnly, payload };
    keepForLater = () => keepMissed(stateFolderOf(project), request);
    const { denial, warning } = await ask(project, request, process.argv[1]!);
    if (denial && !auditOnly) deny(denial.reason, denial.notice);
    // It holds no decision, so the agent's own permission prompt stays.
    end(0, warning ? `${JSON.stringify({ systemMessage: `Gatehouse: ${warning}` })}\n` : "");
  } catch (error) {
    fail(error);
  }
}

function end(exitCode: number, stdout = "", stderr = ""): never {
  writeFileSync(1, stdout);
  writeFileSync(2, stderr);
  process.exit(exitCode);
}

/** Without a stream, which would take a tenth of a hook's time to load. */
function readEvent(): JsonObject {
  const bytes = readFileSync(0);
  if (bytes.length > MAX_EVENT_BYTES) throw new Error("The agent's event is over the limit of 64 MB.");
  try {
    const event: unknown = JSON.parse(bytes.toString().trim());
    if (isJsonObject(event)) return event;
  } catch {
    // The parser's own message would quote the text.
  }
  throw new Error("What the agent gave its hook is not a JSON object.");
}

/** The model can move the shell and choose a call's `cwd`, so a folder that has this agent's hooks comes first. */
function projectFor(agent: Agent, { cwd }: JsonObject): string {
  const projects = [agent === "claude" && process.env["CLAUDE_PROJECT_DIR"], process.cwd(), cwd]
    .filter((folder): folder is string => typeof folder === "string" && existsSync(folder))
    .map(projectOf);
  return projects.find((project) => existsSync(join(project, HOOK_FILES[agent]))) ?? projects[0]!;
}
