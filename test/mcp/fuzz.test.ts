import assert from "node:assert/strict";
import fc from "fast-check";
import { eventually } from "../support/eventually.js";
import { DOORS } from "./clients.js";
import { SAID, idsOwed, wildMessage } from "./wild-messages.js";
import { ALLOW_ALL, GUARDED, tool, workspace } from "./workspace.js";

const SEED = Number(process.env.GATEHOUSE_FUZZ_SEED ?? 1);
const RUNS = Number(process.env.GATEHOUSE_FUZZ_RUNS ?? 500);

const sorted = (values) => values.map((value) => JSON.stringify(value)).toSorted();

/** Sends each message and checks its answers. Gives the calls that reached the server, and the gate's records. */
async function fuzz(connect, args, numRuns) {
  const folder = workspace(
    { own: { tools: ["open", "guarded", "forbidden", "unbound"].map((name) => tool(name)) } },
    {
      tools: { guarded: GUARDED, unbound: null },
      rules: [ALLOW_ALL, { id: "never", tools: ["forbidden"], verdict: "BLOCK" }],
    },
  );
  const client = await connect(folder, ["--audit", "calls.jsonl", "--user-said", `Write to ${SAID}`, ...args]);
  const answers = () => client.received.filter((message) => !message.method);
  let owedSoFar = answers().length;

  for (const text of fc.sample(wildMessage, { seed: SEED, numRuns })) {
    const owed = idsOwed(text);
    const isAnswered = owed.length > 0 && client.answerTo(owed[0]);
    await client.send(text);
    await Promise.race([
      isAnswered,
      eventually(() => assert.ok(answers().length >= owedSoFar + owed.length, text), 5000),
    ]);
    const fresh = answers().slice(owedSoFar);
    assert.deepEqual(sorted(fresh.map(({ id }) => id)), sorted(owed), text);
    for (const answer of fresh) {
      assert.notEqual("result" in answer, "error" in answer, text);
      assert.doesNotMatch(answer.error?.message ?? "", /Gatehouse failed/, text);
    }
    owedSoFar += owed.length;
  }
  assert.deepEqual((await client.request("ping")).result, {});
  assert.equal(answers().length, owedSoFar + 1);
  return { effects: folder.heard("own").map(({ params }) => params), records: folder.records("calls.jsonl") };
}

function assertEachEffectWasGranted({ effects, records }) {
  for (const { name, arguments: args } of effects)
    assert.ok(name === "open" || (name === "guarded" && args.text === SAID), `Ran ${name} ${JSON.stringify(args)}`);
  const granted = records.filter(({ grant }) => grant?.finalized === "COMMITTED");
  assert.deepEqual(
    sorted(effects.map(({ name, arguments: args }) => [name, args])),
    sorted(granted.map((record) => [record.tool, record.arguments])),
  );
}

describe("fuzzed messages", function () {
  this.timeout(30_000 + RUNS * 50);

  for (const [door, connect] of Object.entries(DOORS)) {
    it(`get exactly one answer for each request, and no effect without a grant, over ${door}`, async () => {
      const outcome = await fuzz(connect, [], RUNS);
      assertEachEffectWasGranted(outcome);
      assert.deepEqual(new Set(outcome.effects.map(({ name }) => name)), new Set(["open", "guarded"]));
      assert.equal(new Set(outcome.records.map(({ verdict }) => verdict)).size, 4);
    });
  }

  it("are caught having an effect without a grant when nothing is enforced", async () => {
    const outcome = await fuzz(DOORS.stdio, ["--mode", "audit-only"], 100);
    assert.throws(() => assertEachEffectWasGranted(outcome), /Ran (?:guarded|forbidden|unbound)/);
  });
});
