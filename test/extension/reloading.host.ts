import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { configOf, moduleWith } from "../runtime/module-samples.js";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";
import { activateGatehouse } from "./extension.js";

describe("the watcher of configurations", () => {
  const folder = vscode.workspace.workspaceFolders![0].uri.fsPath;
  const config = join(folder, "gatehouse.yaml");
  const original = readFileSync(config, "utf8");

  after(async () => {
    writeFileSync(config, original);
    for (const name of ["watched.ts", "lib", "sub"]) rmSync(join(folder, name), { recursive: true, force: true });
    await vscode.commands.executeCommand("gatehouse.restart");
  });

  it("sees a subfolder's configuration broken and removed, and a missing import made in a new folder", async () => {
    const gatehouse = await activateGatehouse();
    const bannerIs = (text: RegExp) => eventually(() => assert.match(String(gatehouse.status().problem), text));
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
});
