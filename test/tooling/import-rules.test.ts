import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../support/checkout.js";
import { tempFolder } from "../support/temp-folder.js";

/** From the top. Folders in one row may not import each other. */
const LAYERS = [
  ["extension"],
  ["extension/panel"],
  ["sandbox/cli"],
  ["conformance"],
  ["sandbox/replay"],
  ["sandbox/mcp"],
  ["sandbox/config"],
  ["sandbox/mocks", "sandbox/audit"],
  ["sandbox/gate"],
  ["sandbox/host"],
  ["sandbox/guard"],
  ["sandbox/intent"],
];
const FOLDERS = LAYERS.flat();
const depthOf = (folder: string) => LAYERS.findIndex((row) => row.includes(folder));
const except = (...folders: string[]) => FOLDERS.filter((folder) => !folders.includes(folder));

/** Puts a file into every folder, runs the project's linter, and gives the folders where the rule let it pass. */
function foldersThatMay(source: (folder: string) => string, rule = "no-restricted-imports"): string[] {
  const cwd = tempFolder({
    ".oxlintrc.json": readFileSync(join(ROOT, ".oxlintrc.json"), "utf8"),
    ...Object.fromEntries(FOLDERS.map((folder) => [`${folder}/probe.ts`, source(folder)])),
  });
  const oxlint = join(ROOT, "node_modules/oxlint/bin/oxlint");
  const { stdout } = spawnSync(process.execPath, [oxlint, "--format=json"], { cwd, encoding: "utf8" });
  const refused = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.endsWith(`(${rule})`))
    .map(({ filename }) => posix.dirname(filename.replaceAll("\\", "/")));
  return except(...refused);
}

const valueFrom = (module: string) => `import { a } from "${module}";\nexport const b = a;\n`;
const typeFrom = (module: string) => `import type { A } from "${module}";\nexport type B = A[];\n`;
const relative = (folder: string, file: string) => posix.relative(folder, file).replace(/^(?!\.)/, "./");

describe("the linter's import rules", () => {
  for (const target of FOLDERS) {
    it(`let only ${target} itself and the layers above it import it`, () => {
      assert.deepEqual(
        foldersThatMay((folder) => typeFrom(relative(folder, `${target}/file.js`))),
        FOLDERS.filter((folder) => folder === target || depthOf(folder) < depthOf(target)),
      );
    });
  }

  it("keep vscode in the extension, outside its panel", () => {
    assert.deepEqual(
      foldersThatMay(() => valueFrom("vscode")),
      ["extension"],
    );
  });

  it("keep the MCP SDK in sandbox/mcp", () => {
    assert.deepEqual(
      foldersThatMay(() => valueFrom("@modelcontextprotocol/sdk/server/index.js")),
      ["sandbox/mcp"],
    );
  });

  it("keep the DOM in the panel", () => {
    assert.deepEqual(
      foldersThatMay(() => "export const b = document.body;\n", "no-restricted-globals"),
      ["extension/panel"],
    );
  });

  it("give the panel no values from the sandbox", () => {
    const allowed = foldersThatMay((folder) => valueFrom(relative(folder, "sandbox/intent/file.js")));
    assert.deepEqual(allowed, except("extension/panel"));
  });

  for (const module of ["node:fs", "node:fs/promises"]) {
    it(`keep ${module} out of the panel, the guard and the intent`, () => {
      assert.deepEqual(
        foldersThatMay(() => valueFrom(module)),
        except("extension/panel", "sandbox/guard", "sandbox/intent"),
      );
    });
  }

  it("keep node:crypto out of the panel only", () => {
    assert.deepEqual(
      foldersThatMay(() => valueFrom("node:crypto")),
      except("extension/panel"),
    );
  });

  it("cannot be dodged by leaving out the node: prefix", () => {
    assert.deepEqual(
      foldersThatMay(() => valueFrom("fs"), "prefer-node-protocol"),
      [],
    );
  });

  it("give the package's files only to the layers above the gate", () => {
    assert.deepEqual(
      foldersThatMay((folder) => typeFrom(relative(folder, "sandbox/package-files.js"))),
      FOLDERS.filter((folder) => depthOf(folder) < depthOf("sandbox/gate")),
    );
  });
});
