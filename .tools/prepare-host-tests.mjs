// Lays out, in the folder given, what a run inside the extension host needs: host-tests/ and workspace/.
import { cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { build } from "esbuild";

const outdir = join(process.argv[2], "host-tests");
const workspace = join(process.argv[2], "workspace");
for (const leftOver of [outdir, workspace]) rmSync(leftOver, { recursive: true, force: true });

// A copy, so that tests may edit it; without the sample's settings, which would start a replay of their own.
cpSync("docs/sample", workspace, { recursive: true, filter: (path) => basename(path) !== ".vscode" });

// Mocha cannot be bundled, and a folder outside the checkout would not find it by name.
const mocha = JSON.stringify(createRequire(import.meta.url).resolve("mocha"));
const mochaByPath = {
  name: "mocha-by-path",
  setup(bundler) {
    bundler.onResolve({ filter: /^mocha$/ }, ({ path }) => ({ path, namespace: "mocha" }));
    bundler.onResolve({ filter: /./, namespace: "mocha" }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: "mocha" }, () => ({
      contents: `module.exports = require(${mocha}).default;`,
    }));
  },
};

await build({
  entryPoints: ["test/support/host-entry.ts", "test/**/*.host.ts"],
  outdir,
  entryNames: "[name]",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  sourcemap: true,
  external: ["vscode"],
  plugins: [mochaByPath],
  logLevel: "warning",
});
