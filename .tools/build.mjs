// Bundles the command, the library, the extension and its two pages into dist/. With --watch it keeps doing so.
import { spawnSync } from "node:child_process";
import { context } from "esbuild";
import { chunksAsCommonJs, inOneChunk } from "./chunks.mjs";
import { parsersEntry, parsersOnUse } from "./parsers.mjs";

const watch = process.argv.includes("--watch");

const shared = { bundle: true, minify: !watch, sourcemap: watch, logLevel: "warning" };

const forNode = {
  ...shared,
  platform: "node",
  target: "node20",
  format: "cjs",
  // Some packages' CommonJS entry points load files by computed names, which cannot be bundled.
  mainFields: ["module", "main"],
  // The same parser as ES modules, which load sooner and do not read the environment at every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  define: { "import.meta.url": "bundleUrl" },
};
const bundleUrl = 'const bundleUrl = require("node:url").pathToFileURL(__filename).href;';
const strictWithUrl = `"use strict";${bundleUrl}`;

// The SDK loads Ajv at its start, for two helpers that Gatehouse never calls: elicitInput and a client's callTool.
const withoutSdkValidator = {
  name: "without-sdk-validator",
  setup(build) {
    const contents =
      'export class AjvJsonSchemaValidator { getValidator() { throw new Error("Ajv is left out of this bundle."); } }';
    build.onLoad({ filter: /validation.ajv-provider\.js$/ }, () => ({ contents }));
  },
};

// Commander can run other programs as subcommands, which Gatehouse has none of, and loads Node's networking to do so.
const withoutSubprograms = {
  name: "without-subprograms",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /node_modules.commander/.test(importer) ? { path: "nothing", namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

// The command's own file holds the hook whole, since loading any other takes a part of the time that an agent waits.
const programApart = {
  name: "program-apart",
  setup(build) {
    build.onResolve({ filter: /^\.\/program\.js$/ }, () => ({ path: "./cli-program.cjs", external: true }));
  },
};

const bundles = [
  {
    ...shared,
    entryPoints: ["sandbox/index.ts"],
    outfile: "dist/index.js",
    platform: "node",
    target: "node20",
    format: "esm",
    minify: false,
    packages: "external",
    // A bare JSON file, which Node would import only with an attribute.
    alias: { tlds: "./node_modules/tlds/index.json" },
  },
  {
    ...forNode,
    entryPoints: { "cli-program": "sandbox/cli/program.ts" },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    format: "esm",
    splitting: true,
    chunkNames: "cli-[hash]",
    sourcemap: watch && "inline",
    write: false,
    plugins: [
      withoutSdkValidator,
      withoutSubprograms,
      parsersOnUse,
      inOneChunk("sandbox/cli/commands/serve.ts"),
      chunksAsCommonJs(strictWithUrl, { watch }),
    ],
  },
  {
    ...forNode,
    entryPoints: {
      "module-loader": "sandbox/runtime/modules/module-loader.ts",
      "schema-compiler": "sandbox/config/schema-compiler.ts",
    },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    banner: { js: bundleUrl },
  },
  {
    ...forNode,
    entryPoints: ["sandbox/cli/main.ts"],
    outfile: "dist/gatehouse.cjs",
    plugins: [programApart],
    supported: { "dynamic-import": false },
  },
  { ...forNode, stdin: parsersEntry, outfile: "dist/parsers.cjs" },
  {
    ...forNode,
    entryPoints: ["extension/main.ts"],
    outfile: "dist/extension.cjs",
    external: ["vscode"],
    plugins: [parsersOnUse],
    banner: { js: strictWithUrl },
  },
  {
    ...shared,
    entryPoints: {
      panel: "extension/panel/main.tsx",
      workshop: "extension/panel/workshop/main.tsx",
      icons: "@vscode/codicons/dist/codicon.css",
    },
    outdir: "dist",
    format: "iife",
    target: "chrome120",
    // The icon font is inlined so that an exported page needs no other file.
    loader: { ".ttf": "dataurl" },
  },
];

// The editor's watch task waits for these two lines.
let building = 0;
const progress = {
  name: "progress",
  setup(build) {
    build.onStart(() => {
      if (building++ === 0) console.log("build started");
    });
    build.onEnd(() => {
      if (--building === 0) console.log("build finished");
    });
  },
};

await Promise.all(
  bundles.map(async (options) => {
    const builder = await context({ ...options, plugins: [...(options.plugins ?? []), ...(watch ? [progress] : [])] });
    if (watch) return builder.watch();
    await builder.rebuild().catch(() => (process.exitCode = 1));
    return builder.dispose();
  }),
);

const schemas = spawnSync(process.execPath, ["--import", "tsx", ".tools/write-schemas.ts"], { stdio: "inherit" });
if (schemas.status !== 0) process.exitCode = 1;

if (!watch) {
  const types = spawnSync(
    process.execPath,
    ["node_modules/typescript/bin/tsc", "-p", ".tools/tsconfig.types.json", "--noCheck"],
    { stdio: "inherit" },
  );
  if (types.status !== 0) process.exitCode = 1;
}
