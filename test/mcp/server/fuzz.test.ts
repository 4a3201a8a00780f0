import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { TRANSPORTS } from "../clients.js";
import { SAID, idsOwed, wildMessage } from "../wild-messages.js";
import { ALLOW_ALL, GUARDED, tool, workspace } from "../workspace.js";

const SEED = Number(process.env.GATEHOUSE_FUZZ_SEED ?? 1);
const RUNS = Number(process.env.GATEHOUSE_FUZZ_RUNS ?? 500);
const HANG_MS = 10_000;

const sorted = (values) => values.map((value) => JSON.stringify(value)).toSorted();

/** What longer runs have found. */
const EXAMPLES = [
  [
    { jsonrpc: "2.0", id: 3, method: "ping", params: { _meta: 5 } },
    { jsonrpc: "2.0", id: 3, method: "ping" },
  ],
].map((message) => JSON.stringify(message));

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
  client.received = [];

  for (const text of fc.sample(wildMessage, { seed: SEED, numRuns, examples: EXAMPLES })) {
    const owed = idsOwed(text);
    const answered = owed.length > 0 && client.answerTo(owed[0]);
    const sent = client.send(text);
    const hung = sleep(HANG_MS, undefined, { ref: false });
    await Promise.race([Promise.all([sent, answered]), hung, client.gate.exited]);

    assert.deepEqual(sorted(answers().map(({ id }) => id)), sorted(owed), text);
    for (const answer of answers()) {
      assert.notEqual("result" in answer, "error" in answer, text);
      assert.doesNotMatch(answer.error?.message ?? "", /Gatehouse failed/, text);
    }
    client.received = [];
  }
  assert.deepEqual((await client.request("ping")).result, {});
  assert.equal(answers().length, 1);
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

  for (const [transport, connect] of Object.entries(TRANSPORTS)) {
    it(`get exactly one answer for each request, and no effect without a grant, over ${transport}`, async () => {
      const outcome = await fuzz(connect, [], RUNS);
      assertEachEffectWasGranted(outcome);
      assert.deepEqual(new Set(outcome.effects.map(({ name }) => name)), new Set(["open", "guarded"]));
      assert.equal(new Set(outcome.records.map(({ verdict }) => verdict)).size, 4);
    });
  }

  it("are caught having an effect without a grant when nothing is enforced", async () => {
    const outcome = await fuzz(TRANSPORTS.stdio, ["--mode", "audit-only"], 100);
    assert.throws(() => assertEachEffectWasGranted(outcome), /Ran (?:guarded|forbidden|unbound)/);
  });
});
