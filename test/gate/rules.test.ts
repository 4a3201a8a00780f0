import assert from "node:assert/strict";
import { namesTool } from "../../sandbox/gate/checks/rules.js";
import { codesOf, configFrom, openSandbox } from "../support/sandbox.js";

function refund(rules, amount = 100) {
  const config = configFrom(`version: 1
tools:
  issue_refund: { target: "crm:customer:{customerId}", sensitive: { customerId: [user] } }
rules:
${rules.map((rule) => `  - ${rule}`).join("\n")}`);
  return openSandbox({ config, user: "Refund customer 42." }).call("issue_refund", { customerId: "42", amount });
}

const ALLOW = "{ id: open, verdict: ALLOW }";

describe("rules", () => {
  it("let the strictest match win, in any order", async () => {
    const rules = [
      ALLOW,
      "{ id: ask, when: args.amount > 10, verdict: ESCALATE }",
      "{ id: stop, when: args.amount > 50, verdict: BLOCK }",
    ];
    for (const order of [rules, rules.toReversed()]) {
      assert.equal((await refund(order, 5)).verdict, "ALLOW");
      assert.equal((await refund(order, 20)).verdict, "ESCALATE");
      assert.deepEqual(codesOf(await refund(order, 60)), ["rule_blocked"]);
    }
  });

  it("block a call that none matches", async () => {
    const record = await refund(["{ id: other, tools: [send_sms], verdict: ALLOW }"]);
    assert.deepEqual([record.verdict, codesOf(record)], ["BLOCK", ["no_rule_matched"]]);
  });

  it("block when one cannot be evaluated, naming the rule, its line and the cause", async () => {
    const record = await refund([ALLOW, "{ id: broken, when: args.currency == 'EUR', verdict: ALLOW }"]);
    assert.equal(record.verdict, "BLOCK");
    assert.equal(record.reasons[0].message, "Rule 'broken' (line 6) could not be evaluated: No such key: currency.");
  });

  it("read the tool, action, target, arguments, origins and actor, and add whole numbers to JSON numbers", async () => {
    const when =
      "tool == action && target == 'crm:customer:42' && args.amount + 1 == 101 && origins.customerId == 'user' && actor.type == 'AI_AGENT'";
    assert.equal((await refund([`{ id: all, when: "${when}", verdict: ALLOW }`])).verdict, "ALLOW");
  });

  it("are all evaluated, although a record lists only the first that do not match", async () => {
    const misses = Array.from(
      { length: 200 },
      (_, number) => `{ id: r${number}, when: args.amount > ${1000 + number}, verdict: BLOCK }`,
    );
    const record = await refund([...misses, ALLOW, "{ id: last, when: args.amount > 1, verdict: BLOCK }"]);
    const names = record.steps.find(({ name }) => name === "rules").parts.map(({ name }) => name);
    assert.deepEqual([record.verdict, names.length, names.slice(-2)], ["BLOCK", 27, ["open", "last"]]);
  });

  it("match tool names with *", () => {
    assert.deepEqual(
      [
        ["github_*", "github_comment"],
        ["*_customer", "get_customer"],
        ["*", "x"],
        ["a*a", "a"],
        ["github_*", "my_github_x"],
        ["a*b*c", "acb"],
      ].map(([pattern, tool]) => namesTool(pattern, tool)),
      [true, true, true, false, false, false],
    );
  });
});
