// A command should load only its own code. esbuild splits ES modules alone, and Node loads CommonJS faster.
import { transform } from "esbuild";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";

/**
 * esbuild makes a chunk for each set of importers, which would cut the gate into sixty files that are slow to load.
 * So whatever is loaded on demand imports all of `core`, and that keeps it in one.
 */
export function inOneChunk(core) {
  const namespace = "with-core";
  return {
    name: "in-one-chunk",
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
        kind === "dynamic-import" ? { path: relative(".", join(resolveDir, path)), namespace } : undefined,
      );
      build.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: `import ${JSON.stringify(`./${core}`)}; export * from ${JSON.stringify(`./${path}`)};`,
        resolveDir: ".",
      }));
    },
  };
}

export function chunksAsCommonJs(banner, { watch }) {
  const options = {
    format: "cjs",
    platform: "node",
    minify: !watch,
    sourcemap: watch && "inline",
    banner,
    // esbuild makes each export two getters, which cost a hot loop more than its own work. No export is ever reassigned.
    footer: "module.exports={...module.exports};",
    supported: { "dynamic-import": false },
  };
  return {
    name: "chunks-as-commonjs",
    setup(build) {
      build.onEnd(async ({ outputFiles = [] }) => {
        if (outputFiles.length === 0) return;
        const folder = build.initialOptions.outdir;
        mkdirSync(folder, { recursive: true });
        for (const { path, text } of outputFiles)
          writeFileSync(path, (await transform(text, options)).code, { mode: 0o755 });
        const current = new Set(outputFiles.map(({ path }) => basename(path)));
        for (const name of readdirSync(folder))
          if (name.startsWith("cli-") && !current.has(name)) rmSync(join(folder, name));
      });
    },
  };
}
