import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../support/checkout.js";
import { packagedExtension } from "../support/vsix.js";

async function importsFrom(entry) {
  const options = { absWorkingDir: ROOT, bundle: true, write: false, metafile: true, packages: "external" };
  return (await build({ ...options, entryPoints: [entry], platform: "node", format: "esm" })).metafile.inputs;
}

describe("what is shipped", () => {
  it("is a .vsix of under 2 MB", function () {
    this.timeout(120_000);
    assert.ok(statSync(packagedExtension()).size < 2_000_000);
  });

  it("depends on just the packages that the library imports, since the bundles hold their own", async () => {
    const { imports } = (await importsFrom("dist/index.js"))["dist/index.js"];
    const names = imports.filter(({ path }) => !isBuiltin(path)).map(({ path }) => /^(@.+?\/)?[^/]+/.exec(path)[0]);
    const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    assert.deepEqual(new Set(Object.keys(dependencies)), new Set(names));
  });

  it("evaluates no package when the extension is loaded", async () => {
    const inputs = await importsFrom("extension/main.ts");
    const chains = new Map([["extension/main.ts", "main"]]);
    const packages = [];
    for (const [file, chain] of chains) {
      for (const { path, kind, external } of inputs[file].imports) {
        if (kind === "dynamic-import" || isBuiltin(path) || path === "vscode" || chains.has(path)) continue;
        if (!external) chains.set(path, `${chain} > ${path}`);
        // An import of types alone is listed too, by its relative path.
        else if (!path.startsWith(".")) packages.push(`${chain} > ${path}`);
      }
    }
    assert.ok(chains.has("extension/sandbox.ts"));
    assert.deepEqual(packages, []);
  });
});
