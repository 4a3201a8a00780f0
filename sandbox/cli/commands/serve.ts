import { Console } from "node:console";
import { AuditLog, type AuditLogOptions } from "../../audit/log.js";
import { Releases } from "../../audit/releases.js";
import { findConfig } from "../../config/locate.js";
import { newToken } from "../../mcp/server/http/admission.js";
import { peekAtClient, serveStdio } from "../../mcp/server/stdio.js";
import type { DenialForm } from "../../record/denial.js";
import type { CallRecord } from "../../record/record.js";
import { Warnings } from "../../record/warnings.js";
import { LiveGate } from "../../runtime/live-gate.js";
import { openConfig } from "../../runtime/open-config.js";
import { RunningConfig, startServers } from "../../runtime/running-config.js";
import { keepHeapSmall } from "../../util/small-heap.js";
import { visible } from "../../util/text.js";
import { InputError, formatProblem } from "../../yaml/problem.js";
import { liveLines, paintFor } from "../output/terminal.js";

export interface ServeFlags {
  config?: string;
  host: "stand-in" | "client";
  userSaid?: string;
  scenario?: string;
  denials?: DenialForm;
  audit?: string;
  mode: "enforce" | "audit-only";
  http?: number;
  /** False under --no-token. */
  token: boolean;
}

export async function serveCommand(flags: ServeFlags): Promise<number> {
  if (flags.host === "client" && flags.userSaid !== undefined) {
    throw new InputError(
      "--user-said feeds the stand-in host. With --host client, the client's own host has the user's message.",
    );
  }
  if (flags.host === "client" && !process.env["GATEHOUSE_HOST_KEY"]) {
    console.error(
      "GATEHOUSE_HOST_KEY is not set, so no client can stamp a call: outbound tools and sensitive arguments will be blocked.",
    );
  }
  if (!flags.token && flags.http === undefined)
    throw new InputError("--no-token goes with --http. Stdio has no token.");

  // A module that logs must not write into the protocol's stream.
  globalThis.console = new Console(process.stderr);
  const served = flags.scenario === undefined ? undefined : await servedScenario(flags.scenario, flags.userSaid);
  const opened = await openConfig(flags.config ?? served?.configFile ?? findConfig(process.cwd()));
  const running = new RunningConfig({
    ...opened,
    config: { ...opened.config, denials: flags.denials ?? opened.config.denials },
  });
  const log = flags.audit === undefined ? undefined : await openLog(flags.audit, opened.config.history);
  try {
    const client = flags.http === undefined && opened.config.servers.length > 0 && (await peekAtClient(process.stdin));
    if (client) running.meet(client);
    await startServers(running, { waitsForAll: false });
    reportProblems(running);
    const auditOnly = flags.mode === "audit-only";
    if (auditOnly) warn("Audit only: nothing is enforced. Every well-formed call runs, to unbound tools too.");
    const releases = log && new Releases(log.file);
    const takeReleases = (): void => releases?.read().forEach((callId) => live.gate.release(callId));
    const warnings = new Warnings();
    const live: LiveGate = new LiveGate(running, {
      beforeCall: takeReleases,
      host: flags.host,
      userSaid: flags.userSaid ?? served?.userSaid,
      world: served?.world,
      auditOnly,
      audit: log && ((record) => log.append(record)),
      onRecord(record) {
        reportFailedWrite(record);
        const warning = warnings.newIn(record);
        if (warning) warn(warning);
        // Someone who watches, or runs it in a terminal, wants to see the calls.
        if (!record.pending && (auditOnly || served || flags.http !== undefined))
          console.error(liveLines(record, paintFor(process.stderr)));
      },
    });
    keepHeapSmall();
    for (const record of log?.unknownOutcomes ?? []) live.restore(record);
    takeReleases();
    await (flags.http === undefined ? onStdio(live) : onHttp(live, flags.http, flags.token));
    return 0;
  } finally {
    await running.close();
    log?.close();
  }
}

async function servedScenario(wanted: string, given: string | undefined) {
  const { notesOn, scenarioToServe } = await import("../served-scenario.js");
  const scenario = scenarioToServe(wanted);
  const userSaid = given ?? scenario.turns[0]?.user;
  notesOn(scenario, userSaid).forEach(warn);
  return { configFile: scenario.configFile, world: scenario.world, userSaid };
}

/** A signal ends the connections as the clients' leaving would, so that the log is finished and its lock let go. */
function onSignal(stop: () => void): void {
  process.once("SIGINT", stop).once("SIGTERM", stop);
}

function onStdio(live: LiveGate): Promise<void> {
  onSignal(() => void process.stdin.destroy(new Error("Stopped by a signal.")));
  return serveStdio((send) => live.connect("stdio", send), process.stdin, process.stdout);
}

async function onHttp(live: LiveGate, port: number, needsToken: boolean): Promise<void> {
  const given = process.env["GATEHOUSE_TOKEN"]?.trim();
  const token = needsToken ? given || newToken() : null;
  const { serveHttp } = await import("../../mcp/server/http/server.js");
  const listener = await serveHttp((send) => live.connect("http", send), port, token).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === "EADDRINUSE"
        ? new InputError(`Port ${port} is in use. Choose another, or 0 for any free one.`)
        : error;
    },
  );
  const stopped = new Promise<void>(onSignal);
  const access =
    token === null
      ? "There is no token: every program on this machine can call it."
      : `Authorization: Bearer ${given ? "<the value of GATEHOUSE_TOKEN>" : token}`;
  console.error(`Listening on ${listener.url}\n${access}`);
  await stopped;
  await listener.close();
}

/** Now, and whenever a server's change brings a new one. */
function reportProblems(running: RunningConfig): void {
  let reported = new Set<string>();
  const report = (): void => {
    const lines = new Set(running.current.problems.map((problem) => formatProblem(problem)));
    for (const line of lines) if (!reported.has(line)) console.error(line);
    reported = lines;
  };
  running.on("change", report);
  report();
}

async function openLog(file: string, options: AuditLogOptions): Promise<AuditLog> {
  const log = await AuditLog.open(file, undefined, options);
  const { firstBad, tornLine } = log.found;
  if (firstBad) warn(`${file}:${firstBad.line}: the chain is already broken here. ${firstBad.problem}`);
  if (tornLine !== null) warn(`${file}:${tornLine}: the last line was torn, and has been moved to ${log.file}.torn.`);
  return log;
}

function reportFailedWrite({ tool, auditError }: CallRecord): void {
  if (auditError !== null) warn(`A call to ${tool} could not be written to the audit log: ${auditError}`);
}

function warn(text: string): void {
  console.error(visible(text));
}
