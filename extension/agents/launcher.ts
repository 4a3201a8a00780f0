// The editor deletes an extension's folder after an update, and a hook that cannot start stops every call.
// So the hooks run a copy of the command, kept where the presets guard it against the agent.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Launch } from "../../sandbox/agents/connect/command.js";
import { stateHome } from "../../sandbox/util/state-home.js";

/** A hook runs no module, and needs nothing of the editor. */
const COMMAND_FILE = /^(?!extension\.|module-loader\.).+\.cjs$/;
const FOLDERS = ["sandbox/presets", "sandbox/demo"];
const COPY = "copy-";

export function launcherFile(): string {
  return join(stateHome(), "from-editor", "gatehouse.cjs");
}

/** Makes the launcher run this extension's version. A hook that starts meanwhile finds the old one or the new, whole. */
export async function installLauncher(extensionFolder: string): Promise<Launch> {
  const script = launcherFile();
  const home = dirname(script);
  const names = (await readdir(join(extensionFolder, "dist"))).filter((name) => COMMAND_FILE.test(name));
  const files = names.toSorted().map((name) => `dist/${name}`);
  const hash = createHash("sha256");
  for (const file of [...files, ...FOLDERS.map((folder) => `${folder}/gatehouse.yaml`)])
    hash.update(await readFile(join(extensionFolder, file)));
  const copy = COPY + hash.digest("hex").slice(0, 16);
  const text = `require("./${copy}/dist/gatehouse.cjs");\n`;
  const before = await readFile(script, "utf8").catch(() => "");

  if (before !== text || !existsSync(join(home, copy))) {
    await mkdir(home, { recursive: true, mode: 0o700 });
    const draft = await mkdtemp(join(home, "draft-"));
    try {
      for (const part of [...files, ...FOLDERS])
        await cp(join(extensionFolder, part), join(draft, copy, part), { recursive: true });
      await writeFile(join(draft, "launcher"), text);
      // Another window may have put the same copy there first.
      await rename(join(draft, copy), join(home, copy)).catch((error: unknown) => {
        if (!existsSync(join(home, copy))) throw error;
      });
      await rename(join(draft, "launcher"), script);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
    // A background process may still run from the copy before.
    for (const name of await readdir(home))
      if (name.startsWith(COPY) && name !== copy && !before.includes(name))
        await rm(join(home, name), { recursive: true, force: true });
  }
  const isElectron = process.versions["electron"] !== undefined;
  return { node: process.execPath, script, ...(isElectron && { env: { ELECTRON_RUN_AS_NODE: "1" } }) };
}
