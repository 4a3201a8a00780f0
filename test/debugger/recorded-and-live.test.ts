import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GateStopping } from "../../sandbox/util/signals.js";
import { FILES, openSession } from "./session.js";

const REFUND = { name: "issue_refund", arguments: { customerId: "42", amount: 20 } };

describe("debugging a recorded call", () => {
  async function recorded(upTo) {
    const session = await openSession();
    await session.launch();
    return { ...session, records: [...session.records.values()].slice(0, upTo) };
  }

  it("starts at the denial, reaches the calls before it, and runs nothing", async () => {
    const { records, dispatched, another } = await recorded(2);
    const [ran, session] = [dispatched.length, another()];
    await session.begin("launch", { records });
    assert.match(await session.stop(), /^exception: ✕ rule no-odd-refunds/);
    assert.match(await session.move("reverseContinue"), /^entry: /);
    assert.equal((await session.variables("Arguments")).amount, "user · 20");
    assert.equal(await session.move("continue"), "terminated");
    assert.equal(dispatched.length, ran);
  });

  it("finds a rule that has moved in its file since", async () => {
    const { records, folder, configs, another } = await recorded(2);
    const file = join(folder, "gatehouse.yaml");
    writeFileSync(file, `# one\n# two\n${FILES["gatehouse.yaml"]}`);
    await configs.open(file);
    const session = another();
    await session.begin("launch", { records });
    assert.match(await session.stop(), /@ - id: no-odd-refunds$/);
  });
});

describe("attaching to live calls", () => {
  async function attached(filters = ["liveCall"]) {
    const session = await openSession();
    await session.begin("attach", {}, { filters });
    return { ...session, connection: session.live.connect("stdio", () => {}) };
  }

  it("holds a call before dispatch until the person continues", async () => {
    const { connection, stop, dispatched, request } = await attached();
    const answered = connection.offer.call({ params: REFUND });
    assert.equal(await stop(), "pause: – dispatch < issue_refund @ issue_refund:");
    assert.equal(dispatched.length, 0);
    await request("continue");
    assert.equal((await answered).executed, true);
  });

  it("decides a held call again under a configuration that was saved meanwhile, and stops on the new rule", async () => {
    const { connection, stop, dispatched, move, configs, folder } = await attached(["liveCall", "denial"]);
    const answered = connection.offer.call({ params: REFUND });
    await stop();
    const file = join(folder, "gatehouse.yaml");
    writeFileSync(file, "version: 1\nextends: demo\nrules:\n  - { id: late, verdict: BLOCK }\n");
    await configs.open(file);
    assert.match(await move("continue"), /^exception: .* @ - \{ id: late/);
    assert.deepEqual([(await answered).verdict, dispatched], ["BLOCK", []]);
  });

  it("never runs a held call whose client gave up", async () => {
    const { connection, stop, dispatched, request, output } = await attached();
    const client = new AbortController();
    const answered = connection.offer.call({ params: REFUND, signal: client.signal });
    await stop();
    client.abort();
    assert.equal((await answered).reasons[0].code, "call_cancelled");
    await request("continue");
    assert.equal(dispatched.length, 0);
    assert.match(output(), /gave up on issue_refund/);
  });

  it("does not blame the client for a held call when the gate is stopped", async () => {
    const { connection, stop, output } = await attached();
    const gate = new AbortController();
    const answered = connection.offer.call({ params: REFUND, signal: gate.signal });
    await stop();
    gate.abort(new GateStopping());
    assert.match((await answered).summary, /^Not run: the gate was stopped/);
    assert.match(output(), /The gate was stopped while it held issue_refund/);
  });

  it("lets calls pass until Pause is pressed, and lets go of a held one when it detaches", async () => {
    const { connection, stop, request, live } = await attached([]);
    assert.equal((await connection.offer.call({ params: REFUND })).executed, true);
    await request("pause");
    const answered = connection.offer.call({ params: REFUND });
    assert.match(await stop(), /^pause: issue_refund/);
    await request("disconnect");
    assert.equal((await answered).executed, true);
    assert.equal(live.tap, undefined);
  });

  it("takes one debugger at a time", async () => {
    await assert.rejects((await attached()).another().request("attach"), /Another debugger/);
  });
});
