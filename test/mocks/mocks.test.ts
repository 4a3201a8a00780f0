import assert from "node:assert/strict";
import { Mocks } from "../../sandbox/mocks/mocks.js";

function using(mocks) {
  let calls = 0;
  return (name, args = {}, idempotencyKey = `key-${++calls}`) =>
    mocks.tools.get(name).invoke(args, { idempotencyKey }).result;
}

describe("the mock systems", () => {
  it("read back what was written, as data and as the same text", () => {
    const run = using(new Mocks());
    run("send_sms", { to: "555-0100", body: "Hi" });
    run("github_comment", { repo: "example/website", issue: 7, body: "Fixed" });
    run("update_customer", { customerId: "42", name: "Dana Renamed" });
    run("delete_customer", { customerId: "77" });
    assert.equal(run("list_sms").structuredContent.messages[0].body, "Hi");
    assert.deepEqual(run("github_list_issues", { repo: "example/website" }).structuredContent.issues[0].comments, [
      "Fixed",
    ]);
    const found = run("search_customers", { query: "renamed" });
    assert.deepEqual(JSON.parse(found.content[0].text), {
      customers: [{ id: "42", name: "Dana Renamed", email: "dana@example.com" }],
    });
    assert.equal(run("get_customer", { customerId: "77" }).isError, true);
  });

  it("start afresh each time", () => {
    using(new Mocks())("update_customer", { customerId: "42", name: "Changed" });
    assert.equal(new Mocks().world.customers.get("42").name, "Dana Sample");
  });

  it("have one effect for each idempotency key, and none for a read or an error", () => {
    const mocks = new Mocks();
    const run = using(mocks);
    const refund = { customerId: "42", amount: 5 };
    assert.deepEqual(run("issue_refund", refund, "same"), run("issue_refund", refund, "same"));
    run("issue_refund", { customerId: "nobody", amount: 5 });
    run("github_read_file", { repo: "example/website", path: "README.md" });
    assert.deepEqual(mocks.effects, [{ tool: "issue_refund", arguments: refund }]);
  });
});

describe("mocks that are left running", () => {
  it("forget old writes, go on numbering, and never call a forgotten write not executed", () => {
    const mocks = new Mocks();
    const sms = mocks.tools.get("send_sms");
    const ids = Array.from(
      { length: 12_000 },
      (_, key) => sms.invoke({ to: "1", body: "" }, { idempotencyKey: `k${key}` }).result.structuredContent.id,
    );
    assert.equal(ids.at(-1), "sms-12000");
    assert.ok(mocks.world.texts.length <= 5000 && mocks.effects.length <= 5000);
    assert.deepEqual([sms.reconcile("k0"), sms.reconcile("k11999")], ["unknown", "completed"]);
  });
});
