import { Console } from "node:console";
import { findConfig } from "../config/locate.js";
import { InputError, formatProblem } from "../config/problem.js";
import type { DenialForm } from "../gate/policy.js";
import { serveStdio } from "../mcp/stdio.js";
import { LiveGate } from "./live.js";
import { AuditLog } from "../audit/log.js";
import type { CallRecord } from "../gate/record.js";
import { visible } from "../intent/text.js";
import { openConfig } from "../mcp/open-config.js";

export interface ServeFlags {
  config?: string;
  host: "stand-in" | "client";
  userSaid?: string;
  denials?: DenialForm;
  audit?: string;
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
  // A module that logs must not write into the protocol's stream.
  globalThis.console = new Console(process.stderr);
  const { config, problems } = await openConfig(flags.config ?? findConfig(process.cwd()));
  for (const problem of problems) console.error(formatProblem(problem));
  const log = flags.audit === undefined ? undefined : await openLog(flags.audit);
  try {
    const live = new LiveGate(
      { ...config, denials: flags.denials ?? config.denials },
      {
        host: flags.host,
        userSaid: flags.userSaid,
        audit: log && ((record) => log.append(record)),
        onRecord: reportFailedWrite,
      },
    );
    for (const record of log?.unknownOutcomes ?? []) live.gate.restore(record);
    // A signal ends the connection as the client's leaving would, so that the log is finished and its lock let go.
    const stop = (): void => void process.stdin.destroy(new Error("Stopped by a signal."));
    process.once("SIGINT", stop).once("SIGTERM", stop);
    await serveStdio((send) => live.connect("stdio", send), process.stdin, process.stdout);
    return 0;
  } finally {
    log?.close();
  }
}

async function openLog(file: string): Promise<AuditLog> {
  const log = await AuditLog.open(file);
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
