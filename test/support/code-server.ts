// VS Code's own workbench and extension host, served to a browser: a real editor that needs no desktop.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { eventually } from "./eventually.js";
import { ownProcessGroup, type ProcessGroup } from "./process-group.js";
import { tempFolder } from "./temp-folder.js";

const PREFIX = process.env.GATEHOUSE_CODE_SERVER ?? join(homedir(), ".cache", "gatehouse", "code-server");
export const NODE = join(PREFIX, "bin", "node");
const ENTRY = join(PREFIX, "share", "code-server", "out", "node", "entry.js");
const BUILT_INS = join(PREFIX, "share", "code-server", "lib", "vscode", "extensions");

/** The colours, and the languages of Gatehouse's files. The other ninety add seconds to each start. */
const NEEDED_BUILT_INS = ["theme-defaults", "theme-seti", "json", "yaml"];

export const NO_CODE_SERVER =
  `No code-server is in ${PREFIX} (GATEHOUSE_CODE_SERVER names another folder). To install it: ` +
  `micromamba create -y -p "${PREFIX}" -c conda-forge code-server=4.114.0`;

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  // Whatever moves is painted again and again, and a click waits until it stands still.
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  // It would keep scanning the machine for listening ports, and announce those of other tests.
  "remote.autoForwardPorts": false,
  // As on a desktop. A browser's default saves by itself after a second, which can cancel a test's own save.
  "files.autoSave": "off",
};

export interface CodeServerOptions {
  /** User settings. */
  settings?: Record<string, unknown>;
  /** A folder that `installExtension` made. The server gets a copy. */
  extensions?: string;
  /** Whether all of the editor's own extensions are there. */
  allBuiltIns?: boolean;
  /** The folder of an extension to run as one of them, where no list of installed ones shows it. */
  extraBuiltIn?: string;
  /** Whether a folder starts out untrusted. */
  workspaceTrust?: boolean;
  /** Added to the environment of the extension host. */
  env?: Record<string, string>;
}

export interface CodeServer {
  /** `127.0.0.1:PORT` */
  address: string;
  /** Its HOME, so that it sees none of this machine's agents. */
  home: string;
  /** The server and all that it starts. */
  group: ProcessGroup;
}

export const hasCodeServer = (): boolean => existsSync(ENTRY);

/** Installs a .vsix as a user would, and gives the editor's folder of extensions. */
export function installExtension(vsix: string): string {
  if (!hasCodeServer()) throw new Error(NO_CODE_SERVER);
  const home = tempFolder();
  const options = { cwd: home, env: isolatedEnvironment(home), stdio: "pipe" } as const;
  execFileSync(NODE, [...commandIn(home), "--install-extension", vsix], options);
  return join(home, "extensions");
}

export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { settings, extensions, workspaceTrust, env } = options;
  if (!hasCodeServer()) throw new Error(NO_CODE_SERVER);
  const home = tempFolder({ "data/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...settings }) });
  const isolated = { cwd: home, env: { ...isolatedEnvironment(home), ...env } };
  if (extensions) cpSync(extensions, join(home, "extensions"), { recursive: true });

  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", `--builtin-extensions-dir=${builtInsFor(options)}`];
  const disabled = ["telemetry", "update-check", "proxy", ...(workspaceTrust ? [] : ["workspace-trust"])].map(
    (name) => `--disable-${name}`,
  );
  const server = spawn(NODE, [...commandIn(home), ...flags, ...disabled], { ...isolated, detached: true });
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
    return { address, home, group };
  } catch (error) {
    group.end();
    throw error;
  }
}

function commandIn(home: string): string[] {
  return [ENTRY, "--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
}

function builtInsFor({ allBuiltIns, extraBuiltIn }: CodeServerOptions): string {
  const folder = tempFolder();
  const names = allBuiltIns ? readdirSync(BUILT_INS) : NEEDED_BUILT_INS;
  for (const name of names) symlinkSync(join(BUILT_INS, name), join(folder, name));
  if (extraBuiltIn) symlinkSync(extraBuiltIn, join(folder, "extra"));
  return folder;
}

function isolatedEnvironment(home: string): Record<string, string | undefined> {
  // Nothing else is inherited: in an editor's terminal, VSCODE_* variables would hand the launch to that editor.
  const { PATH, CI } = process.env;
  return { PATH, CI, HOME: home, TMPDIR: home, EXTENSIONS_GALLERY: "{}" };
}
