import assert from "node:assert/strict";
import { compileCondition, evaluateCondition } from "../../sandbox/gate/condition.js";
import { codesOf, overStdio } from "../mcp/clients.js";
import { ALLOW_ALL, tool, workspace } from "../mcp/workspace.js";
import { gatehouse } from "../support/command.js";

const outcome = (when, args) => evaluateCondition(compileCondition(when), { args });
const blocking = (when) =>
  workspace({ own: { tools: [tool("query")] } }, { rules: [ALLOW_ALL, { id: "no", verdict: "BLOCK", when }] });

describe("matches in a condition", () => {
  for (const [pattern, matching, other] of [
    ["(?i)^[[:space:]]*drop", "\t DROP TABLE a", "select 'drop'"],
    ["\\Aa\\z", "a", "Aaz"],
    ["^\\p{Greek}(?P<rest>.)$", "α😀", "ab"],
    ["(?s)a.b", "a\nb", "ab"],
    ["^(a+)+$", "aa", `${"a".repeat(100)}!`],
    ["^(?!safe)", "other", "safe"],
    ["(a|b)\\1", "bb", "ab"],
  ])
    it(`reads ${pattern}, written in the rule or taken from an argument`, () => {
      for (const when of [`args.text.matches(r"${pattern}")`, "matches(args.text, args.pattern)"])
        assert.deepEqual(
          [matching, other].map((text) => outcome(when, { text, pattern })),
          [true, false],
        );
    });

  it("works inside a loop, and takes a new pattern each time", () => {
    assert.equal(outcome('args.all.exists(p, "b".matches(p))', { all: ["a", "(?i)B"] }), true);
  });

  it("fails on anything but text, unless the rest of the condition decides", () => {
    assert.match(compileCondition('(1).matches("a")').problem, /no matching overload for 'int\.matches\(string\)'/);
    assert.match(outcome('args.text.matches("1")', { text: 1 }).problem, /'double\.matches\(string\)'/);
    assert.equal(outcome('args.text.matches("1") || true', { text: 1 }), true);
  });

  it("blocks by an RE2 pattern behind the built command", async () => {
    const client = await overStdio(blocking('args.text.matches("(?i)^[[:space:]]*drop")'));
    assert.deepEqual(codesOf(await client.call("query", { text: "  Drop table a" })), ["rule_blocked"]);
    assert.equal(codesOf(await client.call("query", { text: "select 1" })), undefined);
  });

  it("is warned of by check, and blocks, where the pattern is none", async () => {
    const folder = blocking('args.text.matches("(a")');
    assert.match(gatehouse(["check"], folder).stdout, /"\(a" is not a regular expression/);
    assert.deepEqual(codesOf(await (await overStdio(folder)).call("query", { text: "a" })), ["rule_error"]);
  });
});
