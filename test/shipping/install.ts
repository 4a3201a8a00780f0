// `npm run test:install`: installs the package as a user would, outside the checkout. It needs the npm registry.
import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import spawn from "cross-spawn";
import { ROOT } from "../support/checkout.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** Gives what it printed, and fails unless it exits 0. */
function run(command, args, cwd, { input, env } = {}) {
  const options = { cwd, input, env: { ...process.env, ...env }, encoding: "utf8", timeout: 800_000 };
  const { status, error, stdout, stderr } = spawn.sync(command, args, options);
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${error ?? ""}${stdout}${stderr}`);
  return stdout;
}

/** Packing builds anew, which in the checkout would rewrite dist/ under other tests. */
function copyOfCheckout() {
  const copy = tempFolder();
  const leftOut = new Set([".git", ".vscode-test", "dist", "node_modules"].map((name) => join(ROOT, name)));
  cpSync(ROOT, copy, { recursive: true, filter: (path) => !leftOut.has(path) });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  return copy;
}

const SOURCES = {
  "npm pack"() {
    const folder = tempFolder();
    run("npm", ["pack", "--pack-destination", folder], copyOfCheckout());
    return join(folder, readdirSync(folder)[0]);
  },
  // A repository of the working tree, so that what is not committed yet is tried too.
  "a git URL"() {
    const repository = tempFolder();
    const git = (...args) => run("git", ["--git-dir", repository, "--work-tree", ROOT, ...args], ROOT);
    run("git", ["init", "--bare"], repository);
    git("add", "--all");
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "--message=All");
    return `git+${pathToFileURL(repository).href}`;
  },
};
const GIT_AS_ON_WINDOWS = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.autocrlf", GIT_CONFIG_VALUE_0: "true" };

const WITH_MODULE = {
  "gatehouse.yaml": "version: 1\nmodules: [./tools.ts]\nrules: [{ id: all, verdict: ALLOW }]\n",
  "tools.ts": `import * as z from "zod";
const names = { tool: "greet", action: "greet", system: "people", operation: "greet" };
const argumentsSchema = z.object({ name: z.string() });
const binding = { ...names, target: "person:{name}", consequential: ["name"], argumentsSchema };
export const tools = [{ binding, invoke: ({ name }: { name: string }) => \`Hello \${name}\` }];
`,
};

// An expected error that does not come is an error, so a type that has decayed to `any` fails this.
const MISUSES = `import { type CallRecord, type Intent, Gate, McpGuard, digestArguments, loadConfig } from "mcp-gatehouse";
declare const record: CallRecord, intent: Intent, guard: McpGuard, gate: Gate;
// @ts-expect-error
export const verdict: "MAYBE" = record.verdict;
// @ts-expect-error
export const action: number = intent.action.type;
// @ts-expect-error
export const executed: string = (await guard.guard({ tool: "a", arguments: {} })).executed;
// @ts-expect-error
export const tool: number = (await gate.call({ params: {} })).tool;
// @ts-expect-error
export const rules: number = loadConfig("a").rules;
// @ts-expect-error
export const digest: number = digestArguments({});
`;

for (const [source, make] of Object.entries(SOURCES)) {
  describe(`the package, installed from ${source}`, () => {
    const project = join(tempFolder(), "a project é");
    const gatehouse = (args, cwd = tempFolder(), input = "") =>
      run(join(project, "node_modules/.bin/gatehouse"), args, cwd, { input });

    before(() => {
      writeFiles(project, {
        "package.json": JSON.stringify({ private: true, type: "module" }),
        "example.ts": readFileSync(join(ROOT, "docs/examples/host-and-gate.ts"), "utf8"),
        "misuses.ts": MISUSES,
      });
      const wanted = [make(), `@types/node@${devDependencies["@types/node"]}`];
      run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...wanted], project, {
        env: GIT_AS_ON_WINDOWS,
      });
    });

    it("replays a built-in scenario, and writes its page", () => {
      const folder = tempFolder();
      assert.match(gatehouse(["replay", "poisoned-meeting"]), /BLOCK/);
      gatehouse(["replay", "poisoned-meeting", "--html", "talk.html"], folder);
      assert.match(readFileSync(join(folder, "talk.html"), "utf8"), /github_create_gist/);
    });

    it("writes starter files that pass", () => {
      const folder = tempFolder();
      gatehouse(["init"], folder);
      gatehouse(["check"], folder);
      assert.match(gatehouse(["replay"], folder), /ALLOW/);
    });

    it("serves the tools of a TypeScript module", () => {
      const call = {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "greet", arguments: { name: "Al" } },
      };
      const { result } = JSON.parse(gatehouse(["serve"], tempFolder(WITH_MODULE), `${JSON.stringify(call)}\n`));
      assert.match(result.content[0].text, /Hello Al/);
    });

    it("passes all the vectors that the checkout has", () => {
      const fromSource = run(process.execPath, ["--import=tsx", "sandbox/cli/main.ts", "conformance"], ROOT);
      assert.equal(gatehouse(["conformance"]), fromSource);
    });

    it("is a library that type-checks, refuses misuse, and runs", () => {
      const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
      const flags = ["--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"];
      run(process.execPath, [tsc, ...flags, "example.ts", "misuses.ts"], project);
      assert.equal(run(process.execPath, ["example.js"], project), "+12025550117 ALLOW\n+12025550199 BLOCK\n");
    });
  });
}
