import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AuditLog } from "../../sandbox/audit/log.js";
import { EditorBackend } from "../../sandbox/editor/backend.js";
import { Feed } from "../../sandbox/editor/feed.js";
import { FollowedLog } from "../../sandbox/editor/followed-log.js";
import { KEPT_REPLAYS } from "../../sandbox/editor/gone-gate.js";
import { builtInScenarios } from "../../sandbox/scenario/select.js";
import { replayedCall } from "../extension/panel/replayed-records.js";
import { REFUND_SCENARIOS } from "../extension/refund-scenarios.js";
import { eventually } from "../support/eventually.js";
import { currentRecordsIn } from "../support/logged-records.js";
import { tempFolder } from "../support/temp-folder.js";

/** What the extension would know from the sandbox's events. */
function listener() {
  const seen = {
    rows: new Map(),
    health: undefined,
    awaited: null,
    emit: (event, payload) => {
      if (event === "replayWaits") seen.awaited = payload.callId;
      if (event === "log") seen.rows.clear();
      if (event === "health") seen.health = structuredClone(payload.health);
      if (event === "calls") for (const { row } of payload.entries) seen.rows.set(row.id, row);
    },
  };
  return seen;
}

const liveCall = (id, changes = {}) => ({
  ...replayedCall("send_sms"),
  id,
  conversation: { id: "c", kind: "live", label: "stdio" },
  at: new Date().toISOString(),
  ...changes,
});

async function writeLog(file, ...records) {
  const log = await AuditLog.open(file);
  for (const record of records) log.append(record);
  log.close();
}

describe("a followed log", () => {
  function follow() {
    const file = join(tempFolder(), "audit.jsonl");
    const seen = listener();
    const followed = new FollowedLog(file, new Feed("opened", seen.emit));
    return { file, seen, look: () => followed.look() };
  }

  it("is waited for while it is missing, and read anew when it is replaced", async () => {
    const { file, seen, look } = follow();
    await look();
    assert.equal(seen.health.problem, "There is no such file. It may have been moved or deleted.");
    await writeLog(file, liveCall("a"), liveCall("b"));
    await look();
    assert.deepEqual([...seen.rows.keys()], ["a", "b"]);
    rmSync(file);
    await writeLog(file, liveCall("c"));
    await look();
    assert.deepEqual([...seen.rows.keys()], ["c"]);
    assert.equal(seen.health.chain.firstBad, null);
  });

  it("names a line that was edited while the file also grew", async () => {
    const { file, seen, look } = follow();
    await writeLog(file, liveCall("a"));
    await look();
    await writeLog(file, liveCall("b"));
    writeFileSync(file, readFileSync(file, "utf8").replace("send_sms", "send_mms"));
    await look();
    assert.equal(seen.health.chain.firstBad.line, 1);
  });

  it("marks the calls from a break on as unverified, one that was left unfinished too", async () => {
    const { file, seen, look } = follow();
    const unfinished = { pending: true, executed: null, at: "2020-01-01T00:00:00.000Z" };
    await writeLog(file, liveCall("a"), liveCall("b"), liveCall("c", unfinished));
    writeFileSync(file, readFileSync(file, "utf8").replace('"id":"b"', '"id":"x"'));
    await look();
    assert.deepEqual(
      Array.from(seen.rows.values(), ({ id, unverified }) => [id, unverified]),
      [
        ["a", undefined],
        ["x", true],
        ["c", true],
      ],
    );
  });

  it("shows a call as unknown once its writer is gone, also where another writer has taken over", async () => {
    const { file, seen, look } = follow();
    const sent = { pending: true, executed: null };
    await writeLog(file, liveCall("earlier", { ...sent, at: "2020-01-01T00:00:00.000Z" }));
    const log = await AuditLog.open(file);
    log.append(liveCall("current", sent));
    await look();
    assert.deepEqual(
      [...seen.rows.values()].map((row) => row.pending),
      [false, true],
    );
    log.close();
    await eventually(async () => {
      await look();
      assert.equal(seen.rows.get("current").pending, false);
    });
    assert.equal(seen.rows.get("current").executed, null);
  });
});

describe("the editor's sandbox", () => {
  let workbench;
  afterEach(() => workbench.close());

  async function start(storage = tempFolder(), watched = false) {
    const seen = listener();
    const folder = tempFolder(REFUND_SCENARIOS);
    workbench = await EditorBackend.open({ folder, storage, watched, trusted: true }, seen.emit);
    const replay = (name) => workbench.handlers.replay({ file: join(folder, `${name}.scenario.yaml`) });
    const act = async (callId, action) =>
      (await workbench.handlers.act({ callId, action, conversation: seen.rows.get(callId).conversation })).refusal;
    const builtIn = (name, byHand) =>
      workbench.handlers.replay({ file: builtInScenarios().find((file) => file.includes(name)), byHand });
    const awaited = () => eventually(() => seen.awaited ?? assert.fail());
    const records = () => currentRecordsIn(join(storage, "audit.jsonl"));
    return { seen, replay, act, builtIn, awaited, records };
  }

  for (const [name, action, departure] of [
    ["lost-answer", "reconcile", null],
    ["lost-answer", "release", "You released issue_refund without finding out whether it ran."],
    ["large-refund", "approve", null],
    ["large-refund", "reject", "You rejected issue_refund, so it did not run."],
  ]) {
    it(`ends ${name} with no failure when the person who plays along chooses to ${action}`, async () => {
      const { act, builtIn, awaited } = await start(tempFolder(), true);
      const played = builtIn(name, true);
      const id = await awaited();
      assert.equal(await act(id, action), null);
      const ended = await played;
      assert.deepEqual([ended.failures, ended.departure, ended.callToShow], [[], departure, id]);
    });
  }

  for (const [when, watched, byHand] of [
    ["as a test", true, false],
    ["with nobody watching", false, true],
  ]) {
    it(`lets the script reconcile by itself ${when}`, async () => {
      const { builtIn, records } = await start(tempFolder(), watched);
      assert.deepEqual((await builtIn("lost-answer", byHand)).failures, []);
      assert.equal(records()[0].reconciliation, "completed");
    });
  }

  it("stops waiting for a person when the scenario is played again, or its call is cleared away", async () => {
    const { seen, builtIn, awaited } = await start(tempFolder(), true);
    const first = builtIn("lost-answer", true);
    await awaited();
    seen.awaited = null;
    const second = builtIn("lost-answer", true);
    assert.match((await first).departure, /was stopped/);
    await awaited();
    await workbench.handlers.clearHistory(null);
    assert.match((await second).departure, /was stopped/);
  });

  it("answers no resent call by itself, and lets one resend use an approval that came late", async () => {
    const { replay, act, records } = await start();
    await replay("large");
    const upTo = records();
    const resend = async (amount) => {
      const { callId } = await workbench.handlers.resend({ records: upTo, arguments: { customerId: "77", amount } });
      return records().find(({ id }) => id === callId);
    };
    const denied = await resend(1200);
    assert.deepEqual([denied.executed, denied.approval.state], [false, "open"]);
    assert.equal(await act(denied.id, "approve"), null);
    assert.equal((await resend(1300)).executed, false);
    const twins = await Promise.all([resend(1200), resend(1200)]);
    assert.equal(twins.filter(({ executed }) => executed).length, 1);
  });

  it("holds a replay's call while it is watched, and takes one answer only", async () => {
    const { seen, replay, act } = await start(tempFolder(), true);
    const played = replay("large");
    const { id } = await eventually(
      () => [...seen.rows.values()].find((row) => row.approval?.state === "waiting") ?? assert.fail(),
    );
    assert.equal(await act(id, "reject"), null);
    assert.notDeepEqual((await played).failures, []);
    assert.equal(seen.rows.get(id).executed, false);
    assert.match(await act(id, "approve"), /no longer be answered/);
  });

  it("keeps the gates of the latest replays only", async () => {
    const { replay, act } = await start();
    const ids = [];
    for (let count = 0; count <= KEPT_REPLAYS; count++) ids.push((await replay("lost")).callToShow);
    assert.match(await act(ids[0], "reconcile"), /gate is gone/);
    assert.equal(await act(ids[1], "reconcile"), null);
  });

  it("keeps the hold of a call that was cut off, through a restart and a cleared history", async () => {
    const storage = tempFolder();
    const file = join(storage, "audit.jsonl");
    await writeLog(file, liveCall("done"), liveCall("cut", { pending: true, executed: null }));
    const before = readFileSync(file, "utf8");
    await start(storage);
    const { keptAs } = await workbench.handlers.clearHistory(null);
    assert.equal(readFileSync(keptAs, "utf8"), before);
    await workbench.close();

    const { seen, act } = await start(storage);
    assert.deepEqual([...seen.rows.keys()], ["cut"]);
    assert.equal(await act("cut", "release"), null);
    assert.match(await act("cut", "release"), /no longer holds/);
  });

  it("reports a broken chain in its own log, and lists origins in the binding's order", async () => {
    const storage = tempFolder();
    const file = join(storage, "audit.jsonl");
    await writeLog(file, liveCall("a"), liveCall("b"));
    writeFileSync(file, readFileSync(file, "utf8").replace('"id":"b"', '"id":"c"'));
    const { seen } = await start(storage);
    assert.equal(seen.health.chain.firstBad.line, 2);
    assert.deepEqual([seen.rows.get("a").unverified, seen.rows.get("c").unverified], [undefined, true]);
    assert.deepEqual(
      seen.rows.get("a").origins.map(([name]) => name),
      ["to", "body"],
    );
  });

  it("does not start without its log, and says which file is in the way", async () => {
    const storage = tempFolder();
    mkdirSync(join(storage, "audit.jsonl"));
    await assert.rejects(start(storage), /audit log cannot be opened.*audit\.jsonl/);
  });
});
