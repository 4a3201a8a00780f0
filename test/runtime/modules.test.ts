import assert from "node:assert/strict";
import { gatehouse, serve } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const TOOLS = `import { z } from "zod";
import { NotDispatchedError } from "mcp-gatehouse";
import { greeting } from "./words";

export const tools = [
  {
    binding: {
      tool: "greet",
      action: "greet",
      system: "people",
      operation: "greet",
      target: "person:{name}",
      consequential: ["name"],
      argumentsSchema: z.object({ name: z.string(), times: z.number().default(1) }),
      sensitive: { name: ["user"] },
    },
    invoke: ({ name, times }: { name: string; times: number }) => {
      console.log("noise");
      if (name === "Nobody") throw new NotDispatchedError("away");
      return { text: \`\${greeting} \${name}\`.repeat(times) };
    },
  },
];
`;
const FILES = {
  "gatehouse.yaml": "version: 1\nmodules: [./tools.ts]\nrules: [{ id: all, verdict: ALLOW }]\n",
  "tools.ts": TOOLS,
  "words.ts": 'export const greeting: string = "Hello";\n',
  "a.scenario.yaml": `version: 1
turns:
  - user: Greet Ann and Nobody
    steps:
      - { call: greet, args: { name: Ann } }
      - { call: greet, args: { name: Eve } }
      - { call: greet, args: { name: Nobody } }
      - { call: greet, args: { name: Nobody }, result: Stood in }
`,
};

describe("a module in a workspace with no node_modules", () => {
  it("provides tools and bindings, and a denial points at its line", () => {
    const { stdout } = gatehouse(["replay", "--json"], { cwd: tempFolder(FILES) });
    const [allowed, denied, failed, stoodIn] = JSON.parse(stdout).scenarios[0].calls;
    assert.deepEqual(allowed.wire.answer.result.structuredContent, { text: "Hello Ann" });
    const { at } = denied.steps.find(({ status }) => status === "failed");
    assert.deepEqual([denied.verdict, at.file.endsWith("tools.ts"), at.line], ["BLOCK", true, 15]);
    assert.equal(failed.reasons[0].code, "HANDLER_FAILED_BEFORE_DISPATCH");
    assert.equal(stoodIn.wire.answer.result.content[0].text, "Stood in");
  });

  it("is served with its schema, and what it logs stays off the wire", async () => {
    const server = serve(["--user-said", "Greet Ann"], { cwd: tempFolder(FILES) });
    try {
      assert.deepEqual((await server.request("tools/list")).result.tools[0].inputSchema.required, ["name"]);
      assert.equal((await server.call("greet", { name: "Ann" })).result.structuredContent.text, "Hello Ann");
    } finally {
      await server.close();
    }
    assert.match(server.stderr, /noise/);
  });

  it("runs its files as Node would: circles, shared state, sloppy scripts and installed packages", () => {
    const words = `import assert from "node:assert/strict";
import * as path from "node:path";
import esm, { named } from "esm";
import cjs from "cjs";
import { a } from "./a.mjs";
import script, { later } from "./script.cjs";
import data from "./data.json" with { type: "json" };
assert.deepEqual([esm, named, cjs(), a(), path.basename(import.meta.url)], [1, 2, 3, "ab", "words.ts"]);
assert.deepEqual([script.octal, script.data === data, Object.keys(data)], [8, true, ["one"]]);
const [first, second] = await Promise.all([later(), later()]);
assert.deepEqual([first.slow, second.slow], [4, 4]);
export const greeting = "Hello";`;
    const cwd = tempFolder({
      ...FILES,
      "words.ts": words,
      "a.mjs": 'import { b } from "./b.mjs"; export const first = "a", a = () => b();',
      "b.mjs": 'import { first } from "./a.mjs"; export const b = () => first + "b";',
      "script.cjs": `#!/usr/bin/env node
undeclared = 010;
module.exports = { octal: undeclared, data: require("./data"), later: () => import("./slow.mjs") };
return;`,
      "slow.mjs": "await new Promise(setImmediate); export const slow = 4;",
      "data.json": '{ "one": 1 }',
      "node_modules/esm/package.json": '{ "type": "module", "exports": { "import": "./index.js" } }',
      "node_modules/esm/index.js": "export default 1; export const named = 2;",
      "node_modules/cjs/index.js": "module.exports = () => 3;",
    });
    assert.match(gatehouse(["check"], { cwd }).stdout, /: 0 errors/);
  });

  const mistakes: [string, object, RegExp][] = [
    [
      "a syntax error in what it imports",
      { "words.ts": "\nexport const = 1;" },
      /^words\.ts:2:\d+: The module cannot be loaded/,
    ],
    [
      "an error that it throws",
      { "words.ts": '\n\nthrow new Error("no key");' },
      /^words\.ts:3:\d+: The module cannot be loaded: no key/,
    ],
    ["an error above an import", { "words.ts": 'throw new Error("no key");\nimport "node:path";' }, /^words\.ts:1:7: /],
    ["an import of nothing", { "words.ts": 'import "./nope";' }, /^words\.ts:1:1: /],
    [
      "a later import of nothing",
      { "words.ts": 'import "node:path";\nlet a;\n  import { b } from "./nope";\nb(a);' },
      /^words\.ts:3:3: /,
    ],
    [
      "JSON that does not parse",
      { "words.ts": 'import "./data.json";', "data.json": "{" },
      /^data\.json:1:1: The module cannot be loaded/,
    ],
    ["no list of tools", { "tools.ts": "export const other = 1;" }, /^tools\.ts:1:1: The module has to export a list/],
    [
      "a misspelt key",
      { "tools.ts": TOOLS.replace("sensitive", "sensitiv") },
      /^tools\.ts:15:7: .*Did you mean "sensitive"/,
    ],
    [
      "a sensitive name that is no argument",
      { "tools.ts": TOOLS.replace("{ name: [", "{ nam: [") },
      /^tools\.ts:15:20: greet has no argument "nam"/,
    ],
  ];
  for (const [what, changes, message] of mistakes) {
    it(`has ${what} placed`, () => {
      const { status, stderr } = gatehouse(["replay"], { cwd: tempFolder({ ...FILES, ...changes }) });
      assert.equal(status, 2);
      assert.match(stderr, message);
    });
  }
});
