import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { KINDS, NEVER_SETTLES, configOf, moduleWith } from "../runtime/module-samples.js";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";
import { activateGatehouse } from "./extension.js";

describe("the watcher of configurations", () => {
  const folder = vscode.workspace.workspaceFolders![0].uri.fsPath;
  const config = join(folder, "gatehouse.yaml");
  const original = readFileSync(config, "utf8");

  const written = new Set<string>();
  const bannerIs = async (text: RegExp) => {
    const gatehouse = await activateGatehouse();
    await eventually(() => assert.match(String(gatehouse.status().problem), text));
  };

  after(async () => {
    writeFileSync(config, original);
    for (const name of ["watched.ts", "lib", "sub", ...written])
      rmSync(join(folder, name), { recursive: true, force: true });
    await vscode.commands.executeCommand("gatehouse.restart");
  });

  it("sees a subfolder's configuration broken and removed, and a missing import made in a new folder", async () => {
    await activateGatehouse();
    writeFiles(folder, {
      "watched.ts": moduleWith(),
      "gatehouse.yaml": configOf("watched.ts"),
      "sub/gatehouse.yaml": "version: 1\n",
    });
    await vscode.commands.executeCommand("gatehouse.restart");
    writeFiles(folder, { "sub/gatehouse.yaml": "version: 1\nrule: []\n" });
    await bannerIs(/^sub.gatehouse\.yaml:2:1/);
    rmSync(join(folder, "sub"), { recursive: true });
    await bannerIs(/^null$/);
    writeFiles(folder, { "watched.ts": moduleWith({ top: 'import "./lib/words";' }) });
    await bannerIs(/Cannot find module/);
    writeFiles(folder, { "lib/words.ts": "" });
    await bannerIs(/^null$/);
  });

  it("shows a module that never finishes loading, then one with an unhandled rejection, until each is mended", async () => {
    writeFiles(folder, { "watched.ts": moduleWith({ top: NEVER_SETTLES }) });
    await bannerIs(/top-level await/);
    writeFiles(folder, { "watched.ts": moduleWith({ top: 'Promise.reject(new Error("boom"));' }) });
    await bannerIs(/^watched\.ts:2:\d+: .*uncaught error: boom$/);
    writeFiles(folder, { "watched.ts": moduleWith() });
    await bannerIs(/^null$/);
  });

  it("says that the main configuration is gone, until it is back", async () => {
    renameSync(config, `${config}.away`);
    await bannerIs(/gatehouse\.yaml is gone/).finally(() => renameSync(`${config}.away`, config));
    await bannerIs(/^null$/);
  });

  for (const kind of ["a .cjs module", "a .mjs module", "a .json file that .ts imports"]) {
    it(`takes in each change to ${kind}`, async () => {
      const { module, files, edited } = KINDS[kind];
      for (const name of Object.keys(files("{}"))) written.add(name);
      writeFiles(folder, { ...files('{ "first": ["user"] }'), "gatehouse.yaml": configOf(module) });
      await bannerIs(/no argument "first"/);
      writeFiles(folder, { [edited]: files("{}")[edited] });
      await bannerIs(/^null$/);
    });
  }
});
