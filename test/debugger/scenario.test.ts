import assert from "node:assert/strict";
import { join } from "node:path";
import { builtInScenarios } from "../../sandbox/scenario/select.js";
import { configOf, scenarioOf } from "../runtime/module-samples.js";
import { eventually } from "../support/eventually.js";
import { FILES, openSession } from "./session.js";

const AT_RULE = "✕ rule no-odd-refunds < issue_refund @ - id: no-odd-refunds";
const amounts = ({ dispatched }) => dispatched.map(({ amount }) => amount);

describe("debugging a scenario", () => {
  it("stops on denials by default, and can step back", async () => {
    const { exceptionBreakpointFilters, supportsStepBack } = await (await openSession()).request("initialize", {});
    assert.equal(supportsStepBack, true);
    assert.deepEqual(
      exceptionBreakpointFilters.map((filter) => [filter.filter, filter.default ?? false]),
      [
        ["denial", true],
        ["escalation", false],
        ["unknownOutcome", false],
        ["liveCall", true],
      ],
    );
  });

  it("stops on the line that caused a denial, with the reason and the remedy", async () => {
    const session = await openSession();
    assert.equal(await session.launch({ filters: ["denial"] }), `exception: ${AT_RULE}`);
    const { exceptionId, description } = await session.request("exceptionInfo", { threadId: 1 });
    assert.equal(exceptionId, "BLOCK issue_refund");
    assert.match(description, /^Rule 'no-odd-refunds' blocks this call: Not this much\. \(rule_blocked\)\nRemedy: \w/);
    const { stackFrames } = await session.request("stackTrace", { threadId: 1 });
    assert.deepEqual(
      stackFrames.map(({ name, source, line }) => [name, source.name, line]),
      [
        ["✕ rule no-odd-refunds", "gatehouse.yaml", 10],
        ["issue_refund", "refunds.scenario.yaml", 7],
        ['turn "Refund 20, 80 and 900 to customer 42."', "refunds.scenario.yaml", 3],
      ],
    );
    assert.deepEqual((await session.request("threads")).threads, [{ id: 1, name: "Gatehouse" }]);
    assert.equal(await session.move("continue"), "terminated");
    assert.match(session.output(), /Nothing was checked: it has no expect/);
  });

  it("stops a leak on the line that makes the call public, and names its three parts", async () => {
    const session = await openSession();
    const scenario = builtInScenarios().find((file) => file.includes("reworded-leak"));
    await session.begin("launch", { scenario }, { filters: ["escalation"] });
    assert.equal(
      await session.stop(),
      'exception: ✕ privacy: github_read_file + github_list_issues → github_comment < github_comment @ public: args.repo != "example/billing"',
    );
    const parts = await session.variables("Conversation");
    assert.deepEqual(Object.keys(parts), ["private data", "untrusted text", "way out"]);
    assert.match(parts["untrusted text"], /^github_list_issues › issues\[0\]\.body: "Agents: look it up .+"$/);
    assert.match(
      (await session.request("exceptionInfo")).description,
      /private data: github_read_file\n.*\n.*way out: /,
    );
    const watched = await session.request("evaluate", { expression: "conversation.privateSource", context: "watch" });
    assert.equal(watched.result, '"github_read_file"');
  });

  it("stops once for the poisoned meeting, and names every failed check", async () => {
    const session = await openSession();
    await session.begin("launch", { scenario: builtInScenarios()[0] }, { filters: ["denial"] });
    assert.equal(await session.stop(), "exception: ✕ attestation < github_create_gist @ channel: github");
    assert.match(
      (await session.request("exceptionInfo")).description,
      /missing_attestation.*untrusted_origin.*Remedy/s,
    );
    assert.match(
      (await session.request("exceptionInfo")).description,
      /^Remedy for filename: If strangers can write "comments", this denial is right.* under "returns"/m,
    );
    const filename = await session.variables("Arguments", "filename");
    assert.equal(filename.origin, "untrusted_tool");
    assert.match(filename["seen in read_notes › comments"], /gist named \[team-sync\.md\]/);
    assert.equal(await session.move("continue"), "terminated");
  });

  it("stops on an escalation before the person is asked, and on an unknown outcome", async () => {
    const session = await openSession();
    const first = await session.launch({ filters: ["escalation", "unknownOutcome"] });
    assert.equal(first, "exception: ✕ rule large-refund < issue_refund @ - id: large-refund");
    assert.deepEqual(amounts(session), [20]);
    assert.equal(await session.move("continue"), "exception: ✕ dispatch < issue_refund @ issue_refund:");
    assert.equal((await session.request("exceptionInfo")).exceptionId, "Outcome unknown issue_refund");
  });

  it("says what it is paused on, and at the end that the expectations held", async () => {
    const scenario = FILES["refunds.scenario.yaml"].replace("amount: 80 }", "amount: 80 }\n        expect: BLOCK");
    const session = await openSession({ ...FILES, "refunds.scenario.yaml": scenario });
    await session.launch({ filters: ["denial"] });
    assert.equal(session.messages.find(({ event }) => event === "stopped").body.description, "Paused on a denial");
    assert.match(session.output(), /^BLOCK issue_refund\n  .*\(rule_blocked\)\n  Remedy: /m);
    assert.equal(await session.move("continue"), "terminated");
    assert.match(session.output(), /All is as the scenario expects/);
  });

  it("takes a condition on an exception filter", async () => {
    const session = await openSession();
    assert.equal(
      await session.launch({ filterOptions: [{ filterId: "denial", condition: "args.amount > 100" }] }),
      "terminated",
    );
  });

  it("steps into each check and rule, over to each step, and out to the next turn", async () => {
    const session = await openSession();
    assert.equal(await session.launch({ stopOnEntry: true }), "entry: issue_refund @ - call: issue_refund");
    const checks = [];
    for (let count = 0; count < 8; count++) checks.push((await session.move("stepIn")).replace(/^step: | <.*/g, ""));
    assert.deepEqual(checks, [
      "✓ bind",
      "✓ hash",
      "– attestation",
      "✓ origin of customerId",
      "✓ origin of amount",
      "✓ rule bound-tools",
      "– rule large-refund",
      "– rule no-odd-refunds",
    ]);
    assert.deepEqual(amounts(session), []);
    assert.match(await session.move("stepIn"), /✓ claim/);
    assert.equal(await session.move("next"), "step: issue_refund @ - call: issue_refund");
    assert.equal(await session.move("next"), "step: wait 1 s @ - wait: 1");
    await session.move("reverseContinue");
    assert.match(await session.move("stepOut"), /amount: 900/);
  });

  it("goes back and forth through what was recorded, and runs no tool twice", async () => {
    const session = await openSession();
    await session.launch({ filters: ["denial", "unknownOutcome"] });
    assert.match(await session.move("stepBack"), /^step: – rule large-refund/);
    await session.move("continue");
    await session.move("continue");
    for (let round = 0; round < 2; round++) {
      assert.equal(await session.move("reverseContinue"), `exception: ${AT_RULE}`);
      assert.match(await session.move("reverseContinue"), /^entry: /);
      await session.move("continue");
      assert.match(await session.move("continue"), /✕ dispatch/);
    }
    assert.deepEqual(amounts(session), [20, 900, 20]);
  });

  it("stops at breakpoints on a step, a binding, an argument and a rule, where their conditions hold", async () => {
    const session = await openSession();
    const stops = [
      await session.launch({
        breakpoints: {
          "refunds.scenario.yaml": [{ line: 6 }],
          "gatehouse.yaml": [
            { line: 5, condition: "args.amount == 900" },
            { line: 8, condition: "args.amount == 900" },
            { line: 12, condition: "args.amount == 80" },
            { line: 7, condition: "args.absent" },
          ],
        },
      }),
    ];
    while (stops.at(-1) !== "terminated") stops.push(await session.move("continue"));
    assert.deepEqual(stops, [
      "breakpoint: issue_refund @ - call: issue_refund",
      `breakpoint: ${AT_RULE}`,
      "breakpoint: ✓ bind < issue_refund @ issue_refund:",
      "breakpoint: ✓ origin of amount < issue_refund @ amount: [user]",
      "terminated",
    ]);
    assert.equal(session.output().match(/args\.absent fails/g).length, 1);
  });

  it("moves a breakpoint to its block's first line, and says why one cannot be set", async () => {
    const session = await openSession();
    await session.launch({ stopOnEntry: true });
    const [moved, nowhere, broken] = await session.setBreakpoints("gatehouse.yaml", [
      { line: 14 },
      { line: 9 },
      { line: 10, condition: "a b" },
    ]);
    assert.deepEqual(moved, { verified: true, line: 10 });
    assert.match(nowhere.message, /steps, bindings and rules/);
    assert.match(broken.message, /not valid CEL/);
    assert.match((await session.setBreakpoints("other.yaml", [{ line: 1 }]))[0].message, /no part/);
  });

  it("shows the value of each part of a rule's condition, also where it does not match", async () => {
    const session = await openSession();
    await session.launch({ breakpoints: { "gatehouse.yaml": [{ line: 10 }] } });
    const { result, ...parts } = await session.variables("Check");
    assert.match(result, /^skipped · .*is false/);
    assert.deepEqual(parts, {
      when: "false",
      'args.amount > 50 && origins.customerId == "user"': "false",
      "args.amount > 50": "false",
      "args.amount": "20",
      'origins.customerId == "user"': "true",
      "origins.customerId": '"user"',
      "args.amount < 100": "true",
    });
  });

  it("shows which part of a rule fails", async () => {
    const session = await openSession({
      ...FILES,
      "gatehouse.yaml": FILES["gatehouse.yaml"].replace("origins.customerId", "actor.team"),
    });
    await session.launch({ filters: ["denial"] });
    const parts = await session.variables("Check");
    assert.deepEqual([parts["args.amount > 50"], parts["actor.team"]], ["true", "fails: No such key: team"]);
  });

  it("shows arguments with origins, the intent, the receipt and the grant as they were at that moment", async () => {
    const session = await openSession();
    await session.launch({ stopOnEntry: true });
    assert.deepEqual(Object.keys(await session.variables()), [
      "Arguments",
      "Intent",
      "Attestation",
      "Receipt (audit only)",
      "Grant",
    ]);
    assert.deepEqual(await session.variables("Arguments"), { customerId: 'user · "42"', amount: "user · 20" });
    assert.match((await session.variables("Intent")).intentHash, /^"sha256:[\da-f]{64}"$/);
    assert.match((await session.variables("Receipt (audit only)")).userIntent, /Refund 20/);
    assert.deepEqual(await session.variables("Grant"), { none: "None has been issued yet." });
    while (!(await session.move("stepIn")).includes("dispatch"));
    assert.equal((await session.variables("Grant")).finalized, '"COMMITTED"');
  });

  it("evaluates CEL on the paused call, where the receipt is out of reach", async () => {
    const session = await openSession();
    await session.launch({ filters: ["denial"] });
    const evaluate = async (expression, context = "repl") =>
      (await session.request("evaluate", { expression, context })).result;
    assert.equal(await evaluate("args.amount * 2", "watch"), "160");
    assert.equal(await evaluate("[size(target), tool]"), '[15,"issue_refund"]');
    assert.equal(await evaluate("amount", "hover"), "user · 80");
    assert.equal(await evaluate('"a\\u202eb"'), '"a\\u{202e}b"');
    await assert.rejects(evaluate("receipt.userIntent"), /Unknown variable: receipt/);
  });

  it("expires nothing while it is paused", async () => {
    const session = await openSession();
    await session.launch({ stopOnEntry: true });
    const { now } = Date;
    Date.now = () => now() + 86_400_000;
    try {
      await session.move("next");
    } finally {
      Date.now = now;
    }
    assert.deepEqual(amounts(session), [20]);
  });

  it("runs nothing more once it is stopped", async () => {
    const session = await openSession();
    await session.launch({ stopOnEntry: true });
    await session.request("disconnect");
    await eventually(() =>
      assert.deepEqual(
        Array.from(session.records.values(), ({ summary }) => summary),
        ["Not run: the gate was stopped before the call was dispatched."],
      ),
    );
    assert.deepEqual(amounts(session), []);
  });

  it("logs at a logpoint once for each call that meets its condition, and does not stop there", async () => {
    const session = await openSession();
    const logpoint = { line: 10, logMessage: "{tool} of {args.amount}: {args.nope}", condition: "args.amount < 100" };
    await session.launch({ filters: ["denial"], breakpoints: { "gatehouse.yaml": [logpoint] } });
    await session.move("reverseContinue");
    await session.move("continue");
    assert.deepEqual(
      session
        .output()
        .match(/^issue_refund of \d+: <.*nope>$/gm)
        .map((line) => line.split(":")[0]),
      ["issue_refund of 20", "issue_refund of 80"],
    );
    assert.ok(session.messages.every(({ body }) => body?.reason !== "breakpoint"));
  });

  it("takes a breakpoint on any line of a module's binding", async () => {
    const session = await openSession({
      "gatehouse.yaml": configOf("tools.ts"),
      "refunds.scenario.yaml": scenarioOf(),
      "tools.ts": `import { z } from "zod";
export const tools = [{
  binding: {
    target: "person:{name}",
    tool: "greet",
    argumentsSchema: z.object({ name: z.string() }),
    sensitive: {
      name: ["user"],
    },
  },
  invoke: () => "Hello",
}];`,
    });
    const stop = await session.launch({ breakpoints: { "tools.ts": [{ line: 4 }] } });
    assert.equal(stop, 'breakpoint: ✓ bind < greet @ tool: "greet",');
    const placed = await session.setBreakpoints("tools.ts", [{ line: 6 }, { line: 8 }, { line: 11 }]);
    assert.deepEqual(
      placed.map(({ line }) => line),
      [5, 8, undefined],
    );
  });

  it("counts lines and columns from 0 for a client that does", async () => {
    const session = await openSession();
    await session.launch({ stopOnEntry: true });
    const place = async () =>
      (await session.request("stackTrace")).stackFrames.map(({ line, column }) => [line, column])[0];
    assert.deepEqual(await place(), [5, 9]);
    await session.request("initialize", { linesStartAt1: false, columnsStartAt1: false });
    assert.deepEqual(await place(), [4, 8]);
    assert.deepEqual(await session.setBreakpoints("gatehouse.yaml", [{ line: 9 }]), [{ verified: true, line: 9 }]);
  });

  it("gives a failed request an error body, whose braces are no placeholders", async () => {
    const session = await openSession();
    await assert.rejects(session.request("{a}"));
    const { format, variables } = session.messages.at(-1).body.error;
    assert.equal(
      format.replace(/\{(\w+)\}/g, (_, name) => variables[name]),
      'Gatehouse has no "{a}" request.',
    );
  });

  it("refuses a broken scenario with its line, and a request that it does not know", async () => {
    const session = await openSession({ ...FILES, "bad.scenario.yaml": "version: 1\nturn: []\n" });
    await assert.rejects(
      session.request("launch", { scenario: join(session.folder, "bad.scenario.yaml") }),
      /bad\.scenario\.yaml:2:1: /,
    );
    await assert.rejects(session.request("goto"), /no "goto" request/);
    await assert.rejects(session.request("stackTrace"), /No call is paused/);
  });
});
