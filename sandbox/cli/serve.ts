import { loadConfig } from "../config/config.js";
import { findConfig } from "../config/locate.js";
import { InputError } from "../config/problem.js";
import type { DenialForm } from "../gate/policy.js";
import { serveStdio } from "../mcp/stdio.js";
import { LiveGate } from "./live.js";

export interface ServeFlags {
  config?: string;
  host: "stand-in" | "client";
  userSaid?: string;
  denials?: DenialForm;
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
  const config = loadConfig(flags.config ?? findConfig(process.cwd()));
  const live = new LiveGate(
    { ...config, denials: flags.denials ?? config.denials },
    { host: flags.host, userSaid: flags.userSaid },
  );
  await serveStdio((send) => live.connect("stdio", send), process.stdin, process.stdout);
  return 0;
}
