// A project with a protected server named wiki, and a state folder of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { GATEHOUSE } from "../../../support/command.js";
import { allTextIn } from "../../../support/logged-records.js";
import { tempFolder, writeFiles } from "../../../support/temp-folder.js";
import { afterThisTest, overStdio, soon } from "../../clients.js";
import { protectedServer } from "./protected-server.js";

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export const textUnder = (folder) => filesUnder(folder).map(allTextIn).join("\n");

export async function desk(quirks = {}, entry = {}) {
  const wiki = await protectedServer(quirks);
  afterThisTest(wiki.close);
  const browser = "await fetch(process.argv[2]);";
  const cwd = tempFolder({ "gatehouse.yaml": wiki.configuration(entry), "browser.mjs": browser });
  const state = tempFolder();
  const env = { XDG_STATE_HOME: state, BROWSER: "node browser.mjs" };

  /** The servers answer from this process, so it must not wait for the command in a way that blocks. */
  function start(...args) {
    const child = spawn(process.execPath, [GATEHOUSE, ...args], { cwd, env: { ...process.env, ...env } });
    afterThisTest(() => child.kill());
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    return {
      page: () => soon(() => new URL(/^http\S+(?=\n)/m.exec(output)?.[0] ?? assert.fail(output))),
      ended: once(child, "close").then(([status]) => ({ status, output })),
    };
  }
  const run = (...args) => start(...args).ended;
  return {
    ...wiki,
    cwd,
    state,
    env,
    start,
    run,
    configure: (...given) => writeFiles(cwd, { "gatehouse.yaml": wiki.configuration(...given) }),
    async login() {
      const { status, output } = await run("login");
      assert.equal(status, 0, output);
      return output;
    },
    serve: (...args) => overStdio({ cwd }, args, { env }),
    assertNoSecretIn(text) {
      assert.ok(wiki.seen.secrets.length > 0);
      for (const secret of wiki.seen.secrets) assert.ok(!text.includes(secret), text);
    },
  };
}
