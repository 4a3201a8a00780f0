import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../support/checkout.js";
import { tempFolder } from "../support/temp-folder.js";

const sandbox = (...folders: string[]) => folders.map((folder) => `sandbox/${folder}`);

/** From the top. Folders in one row may not import each other. */
const LAYERS = [
  ["extension"],
  ["extension/panel"],
  sandbox("cli"),
  ["conformance"],
  sandbox("editor"),
  sandbox("debugger", "workshop", "language", "import"),
  ...sandbox("history", "replay", "runtime", "mcp/server", "mcp/upstream", "mcp").map((folder) => [folder]),
  ...sandbox("scenario", "config", "yaml").map((folder) => [folder]),
  sandbox("mocks", "audit"),
  ...sandbox("gate", "host", "conversation", "record", "origins", "guard", "intent", "util").map((folder) => [folder]),
];
const FOLDERS = LAYERS.flat();
const depthOf = (folder: string) => LAYERS.findIndex((row) => row.includes(folder));
const except = (...folders: string[]) => FOLDERS.filter((folder) => !folders.includes(folder));
const probes = (source: (folder: string) => string) =>
  Object.fromEntries(FOLDERS.map((folder) => [`${folder}/probe.ts`, source(folder)]));

function checkLayers(files: Record<string, string>) {
  return spawnSync(process.execPath, [join(ROOT, ".tools/layers.mjs")], { cwd: tempFolder(files), encoding: "utf8" });
}

/** Puts a file into every folder, and gives the folders where the layer rules let it pass. */
function foldersThatMay(source: (folder: string) => string): string[] {
  const { stdout, status } = checkLayers(probes(source));
  const refused = stdout.match(/^[^:\n]+(?=\/probe\.ts:)/gm) ?? [];
  assert.equal(status, refused.length > 0 ? 1 : 0);
  return except(...refused);
}

function foldersWhereOxlintAllows(source: string, rule: string): string[] {
  const cwd = tempFolder({
    ".oxlintrc.json": readFileSync(join(ROOT, ".oxlintrc.json"), "utf8"),
    ...probes(() => source),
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

  it("keep vscode in the extension, outside its panel, however it is imported", () => {
    for (const source of [
      valueFrom("vscode"),
      'import "vscode";\n',
      'import * as a from "vscode";\n',
      'import {\n  a,\n  b,\n} from "vscode";\n',
      'export { a } from "vscode";\n',
      'export const a = () => import("vscode");\n',
    ])
      assert.deepEqual(
        foldersThatMay(() => source),
        ["extension"],
      );
  });

  it("keep the MCP SDK in sandbox/mcp", () => {
    assert.deepEqual(
      foldersThatMay(() => valueFrom("@modelcontextprotocol/sdk/server/index.js")),
      sandbox("mcp/server", "mcp/upstream", "mcp"),
    );
  });

  it("keep the DOM in the panel", () => {
    assert.deepEqual(foldersWhereOxlintAllows("export const b = document.body;\n", "no-restricted-globals"), [
      "extension/panel",
    ]);
  });

  it("give the panel no values from the sandbox", () => {
    const allowed = foldersThatMay((folder) => valueFrom(relative(folder, "sandbox/util/file.js")));
    assert.deepEqual(allowed, except("extension/panel"));
  });

  for (const module of ["node:fs", "node:fs/promises"]) {
    it(`keep ${module} out of the panel and all that decides`, () => {
      assert.deepEqual(
        foldersThatMay(() => valueFrom(module)),
        except("extension/panel", ...sandbox("gate", "host", "conversation", "record", "origins", "guard", "intent")),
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
    assert.deepEqual(foldersWhereOxlintAllows(valueFrom("fs"), "prefer-node-protocol"), []);
  });

  it("give the package's files only to the layers above the mocks", () => {
    assert.deepEqual(
      foldersThatMay((folder) => typeFrom(relative(folder, "sandbox/package-files.js"))),
      FOLDERS.filter((folder) => depthOf(folder) < depthOf("sandbox/mocks")),
    );
  });

  it("name a folder that is in no layer", () => {
    const { stdout, status } = checkLayers({ ...probes(() => ""), "sandbox/stray/file.ts": "" });
    assert.equal(status, 1);
    assert.match(stdout, /^sandbox\/stray\/file.ts: Its folder is in no layer/);
  });
});
