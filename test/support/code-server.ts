// VS Code's own workbench and extension host, served to a browser: a real editor that needs no desktop.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { eventually } from "./eventually.js";
import { ownProcessGroup, type ProcessGroup } from "./process-group.js";
import { tempFolder } from "./temp-folder.js";

const PREFIX = process.env.GATEHOUSE_CODE_SERVER ?? join(homedir(), ".cache", "gatehouse", "code-server");
export const NODE = join(PREFIX, "bin", "node");
const ENTRY = join(PREFIX, "share", "code-server", "out", "node", "entry.js");

export const NO_CODE_SERVER =
  `No code-server is in ${PREFIX} (GATEHOUSE_CODE_SERVER names another folder). To install it: ` +
  `micromamba create -y -p "${PREFIX}" -c conda-forge code-server=4.114.0`;

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
};

export interface CodeServerOptions {
  /** User settings. */
  settings?: Record<string, unknown>;
  /** An extension to install first. */
  vsix?: string;
  /** Whether a folder starts out untrusted. */
  workspaceTrust?: boolean;
  /** Added to the environment of the extension host. */
  env?: Record<string, string>;
}

export interface CodeServer {
  /** `127.0.0.1:PORT` */
  address: string;
  /** The server and all that it starts. */
  group: ProcessGroup;
}

export const hasCodeServer = (): boolean => existsSync(ENTRY);

export async function startCodeServer({ settings, vsix, workspaceTrust, env }: CodeServerOptions): Promise<CodeServer> {
  if (!hasCodeServer()) throw new Error(NO_CODE_SERVER);
  const home = tempFolder({ "data/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...settings }) });
  const command = [ENTRY, "--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const isolated = { cwd: home, env: { ...isolatedEnvironment(home), ...env } };
  if (vsix) execFileSync(NODE, [...command, "--install-extension", vsix], { ...isolated, stdio: "pipe" });

  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0"];
  const disabled = ["telemetry", "update-check", "proxy", ...(workspaceTrust ? [] : ["workspace-trust"])].map(
    (name) => `--disable-${name}`,
  );
  const server = spawn(NODE, [...command, ...flags, ...disabled], { ...isolated, detached: true });
  await once(server, "spawn");
  const group = ownProcessGroup(server.pid!);

  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (output += chunk));
  try {
    const address = await eventually(() => {
      const listening = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(output);
      if (!listening) throw new Error(`code-server did not start:\n${output}`);
      return listening[1];
    });
    return { address, group };
  } catch (error) {
    group.end();
    throw error;
  }
}

function isolatedEnvironment(home: string): Record<string, string | undefined> {
  // Nothing else is inherited: in an editor's terminal, VSCODE_* variables would hand the launch to that editor.
  const { PATH, CI } = process.env;
  return { PATH, CI, HOME: home, TMPDIR: home, EXTENSIONS_GALLERY: "{}" };
}
