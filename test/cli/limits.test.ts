// Files and rules that would take all memory or all day, against the built command with little of either.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { codesOf, overStdio, textOf } from "../mcp/clients.js";
import { ALLOW_ALL, tool, workspace } from "../mcp/workspace.js";
import { CAPPED_HEAP, GATEHOUSE } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const KILL_AFTER_MS = 60_000;

const withArgs = (yaml) =>
  `version: 1\nturns:\n  - user: Hello\n    steps:\n      - call: list_sms\n        args: ${yaml}\n`;
const list = (item, length) => `[${Array(length).fill(item).join(", ")}]`;
const laughs = Array.from({ length: 30 }, (_, n) => `a${n}: &a${n} ${list(n === 0 ? "ha" : `*a${n - 1}`, 9)}`);

describe("a file past a limit", function () {
  this.timeout(2 * KILL_AFTER_MS);

  const rule = (when) => `version: 1\nextends: demo\nrules: [{ id: big, verdict: BLOCK, when: "${when}" }]\n`;
  const scenarios = {
    size: [withArgs(`{ a: ${"x".repeat(3 * 2 ** 20)} }`), /limit of 2097152 bytes/],
    steps: [`version: 1\nturns:\n  - user: Hello\n    steps: ${list("{ call: list_sms }", 5001)}\n`, /limit of 5000/],
    nesting: [withArgs(`{ a: ${"[".repeat(65)}${"]".repeat(65)} }`), /limit of 64/],
    "nesting, past what a stack holds": [withArgs(`${"[".repeat(50_000)}${"]".repeat(50_000)}`), /limit of 64/],
    "aliases of aliases": [withArgs(`{ ${laughs.join(", ")} }`), /limit of 10000 times/],
    "aliases of a long text": [
      withArgs(`{ a: &a ${"x".repeat(2 ** 20)}, b: ${list("*a", 5000)} }`),
      /limit of 8388608/,
    ],
    "an alias that holds itself": [withArgs("&a { a: *a }"), /limit of 64/],
  };
  const configurations = {
    "a rule's length": [rule(`tool == '${"x".repeat(4000)}'`), /4,?000/],
    "a rule's syntax nodes": [rule(`1 in [${"1,".repeat(1100)}1]`), /1,?000/],
    "a rule's depth": [rule(`${"(".repeat(500)}true${")".repeat(500)}`), /\b32\b/],
  };
  for (const [name, cases] of Object.entries({ "a.scenario.yaml": scenarios, "gatehouse.yaml": configurations })) {
    for (const [what, [text, limit]] of Object.entries(cases)) {
      it(`is refused with the limit named: ${what}`, () => {
        const { status, stdout, stderr } = spawnSync(process.execPath, [GATEHOUSE, "replay"], {
          cwd: tempFolder({ "a.scenario.yaml": withArgs("{}"), [name]: text }),
          env: { ...process.env, ...CAPPED_HEAP },
          encoding: "utf8",
          timeout: KILL_AFTER_MS,
          killSignal: "SIGKILL",
        });
        assert.match(stdout + stderr, limit);
        assert.equal(status, 2);
      });
    }
  }
});

describe("a check that would not end", function () {
  this.timeout(KILL_AFTER_MS);

  const numbers = Array.from({ length: 50_000 }, (_, n) => n);
  const almost = `${"a".repeat(500_000)}!`;
  const doubled = (times) => (times === 0 ? "size(v) == 0" : `cel.bind(v, v + v, ${doubled(times - 1)})`);
  const serving = (schema, rules = []) => {
    const inputSchema = { type: "object", properties: { value: schema } };
    return workspace({ own: { tools: [tool("echo", {}, { inputSchema })] } }, { rules: [ALLOW_ALL, ...rules] });
  };

  async function isRefused(folder, value, code) {
    const client = await overStdio(folder, [], { env: CAPPED_HEAP });
    const refused = await client.call("echo", { value });
    assert.deepEqual(codesOf(refused), [code]);
    assert.match(refused.error.message, /limit of 250 ms/);
    assert.deepEqual(folder.heard("own"), []);
    assert.equal(textOf(await client.call("echo")), "{}");
  }

  for (const [what, when, value] of [
    [
      "nested comprehensions",
      "args.value.exists(a, args.value.exists(b, args.value.exists(c, a + b + c < 0)))",
      numbers,
    ],
    ["lists of lists", "size(args.value.map(a, args.value.map(b, [a, b]))) == 0", numbers],
    ["copies of a list", "size(args.value.map(a, args.value + args.value)) == 0", numbers],
    ["a list that doubles", `cel.bind(v, args.value, ${doubled(14)})`, numbers],
    ["a pattern that backtracks", "args.value.matches('^(?=a)(a+)+$')", almost],
  ]) {
    it(`blocks the call, and the server lives on: a rule with ${String(what)}`, () =>
      isRefused(
        serving({}, [{ id: "slow", verdict: "BLOCK", when: `has(args.value) && ${String(when)}` }]),
        value,
        "rule_error",
      ));
  }

  const branching = { anyOf: Array(2).fill({ type: "array", items: { $ref: "#/properties/value" } }) };
  for (const [what, schema, value] of [
    ["a pattern that backtracks", { type: "string", pattern: "^(a+)+$" }, almost],
    ["such a pattern for names", { type: "object", patternProperties: { "^(a+)+$": false } }, { [almost]: 1 }],
    ["unique items", { type: "array", uniqueItems: true }, numbers.slice(0, 40_000).map((n) => [n])],
    ["references that branch", branching, JSON.parse(`${"[".repeat(30)}1${"]".repeat(30)}`)],
  ]) {
    it(`refuses the call, and the server lives on: a schema with ${what}`, () =>
      isRefused(serving(schema), value, "MCP_ARGUMENTS_INVALID"));
  }
});
