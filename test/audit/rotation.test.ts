import assert from "node:assert/strict";
import fs, {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname } from "node:path";
import { mock } from "node:test";
import { dropExpired, logFileOf, noteRetention } from "../../sandbox/agents/background/stored.js";
import { AuditLog } from "../../sandbox/audit/log.js";
import { DAY_MS, partFile } from "../../sandbox/audit/parts.js";
import { Releases } from "../../sandbox/audit/releases.js";
import { WholeLogReader, readRecordAt } from "../../sandbox/audit/whole-log.js";
import { Feed } from "../../sandbox/editor/feed.js";
import { FollowedLog } from "../../sandbox/editor/followed-log.js";
import { WorkspaceLog } from "../../sandbox/editor/workspace-log.js";
import { SMALL_REFUND, TEXT, openLifecycle } from "../gate/calls.js";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";
import { entriesOf, linesOf, newLogFile } from "./logged.js";

const SHORT = { lines: "short" } as const;
const SMALL_PARTS = { ...SHORT, rotateMegabytes: 0.02 };

describe("a long audit log", () => {
  let file, sent, answered, lost;
  before(async () => {
    const { call, mocks, filed } = openLifecycle();
    await call("send_sms", TEXT);
    mocks.nextFault = "lose_answer";
    await call("issue_refund", SMALL_REFUND);
    const conversation = { id: "c", kind: "live", label: "stdio" };
    [sent, answered, , lost] = JSON.parse(JSON.stringify(filed.map((record) => ({ ...record, conversation }))));
  });
  beforeEach(() => (file = newLogFile()));
  afterEach(() => {
    mock.restoreAll();
    syncBuiltinESMExports();
  });

  const idsOf = (records) => records.map(({ id }) => id);
  const numbered = (count, stem = "call") => Array.from({ length: count }, (_, index) => `${stem}#${index}`);
  const calls = (count, stem?) =>
    numbered(count, stem).flatMap((id) => [
      { ...sent, id },
      { ...answered, id },
    ]);
  const verify = () => gatehouse(["audit", "verify", file]);
  const age = (path, days) => utimesSync(path, new Date(), new Date(Date.now() - days * DAY_MS));

  async function write(records, options: object = SMALL_PARTS, path = file) {
    const log = await AuditLog.open(path, undefined, options);
    const extents = records.map((record) => log.append(record));
    log.close();
    return Object.assign(log, { extents });
  }

  /** The folder as a kill would leave it. */
  function snapshot() {
    const copy = newLogFile();
    cpSync(dirname(file), dirname(copy), { recursive: true, filter: (path) => !path.endsWith(".lock") });
    return copy;
  }

  function listener() {
    const rows = new Map();
    const seen: any = { ids: () => [...rows.keys()] };
    seen.emit = (event, { entries, ids, health }) => {
      if (event === "log") rows.clear();
      for (const { row } of entries ?? []) rows.set(row.id, row);
      for (const id of ids ?? []) if (rows.delete(id)) rows.set(id, {});
      seen.health = health ?? seen.health;
    };
    return seen;
  }

  it("is neither rotated, shortened nor given a checkpoint by the library, unless it is asked", async () => {
    const log = await AuditLog.open(file);
    for (const record of calls(40)) log.append(record);
    log.close();
    assert.deepEqual(readdirSync(dirname(file)), ["audit.jsonl"]);
    assert.ok(entriesOf(file).every(({ version }) => version === 1));
  });

  it("goes on across files in one chain, and each record can still be read", async () => {
    const records = [lost, { ...sent, id: "slow" }, ...calls(20), { ...answered, id: "slow" }];
    const { extents, head } = await write(records);
    assert.match(verify().stdout, new RegExp(`holds: \\d+ lines in \\d files.\\nHead: ${head}`));
    for (const [index, record] of records.entries())
      assert.deepEqual(await readRecordAt(file, extents[index], record.id), record);
    const [marker, ...rest] = entriesOf(partFile(file, 2));
    assert.deepEqual(
      [marker.record, marker.previous_hash],
      [{ version: 2, part: 2, repeats: marker.record.repeats }, entriesOf(partFile(file, 1)).at(-1).event_hash],
    );
    assert.deepEqual([rest[0].record, rest[1].record], records.slice(0, 2));
    assert.equal(entriesOf(file).at(-1).version, 1);
    assert.equal(statSync(file).mode & 0o777, 0o600);
  });

  it("says that its oldest files are gone, and still holds and releases what they held", async () => {
    await write([lost, ...calls(20)]);
    rmSync(partFile(file, 1));
    const { status, stdout } = verify();
    assert.equal(status, 0);
    assert.match(stdout, /starts at part 2/);
    assert.deepEqual((await write([])).unknownOutcomes, [lost]);
    assert.match(gatehouse(["audit", "release", file, lost.id]).stdout, /^Released/);
  });

  const harm = {
    "a file is missing": () => rmSync(partFile(file, 2)),
    "a file was cut": () => writeFileSync(partFile(file, 1), `${linesOf(partFile(file, 1))[0]}\n`),
    "a file lost its start": () => writeFileSync(file, `${linesOf(file).slice(1).join("\n")}\n`),
    "the current file was emptied": () => writeFileSync(file, ""),
  };
  for (const [what, change] of Object.entries(harm)) {
    it(`fails verify if ${what}`, async () => {
      await write(calls(20));
      change();
      const { status, stdout } = verify();
      assert.equal(status, 1);
      assert.match(stdout, /the chain breaks at line 1/);
    });
  }

  it("loses nothing to a crash at any step of a rotation", async () => {
    const log = await AuditLog.open(file, undefined, SMALL_PARTS);
    const left: string[] = [];
    const rename = fs.renameSync;
    mock.method(fs, "renameSync", (from, to) => {
      if (from === file) {
        left.push(snapshot(), snapshot());
        writeFileSync(`${left[0]}.rotating`, '{"event_id":"');
      }
      rename(from, to);
      left.push(snapshot());
    });
    syncBuiltinESMExports();
    for (const record of [lost, ...calls(9)]) if (left.length === 0) log.append(record);
    log.close();
    mock.restoreAll();
    syncBuiltinESMExports();

    assert.equal(left.length, 4);
    for (file of left) {
      assert.equal(verify().status, 0);
      assert.ok(idsOf((await write(calls(8, "later"))).unknownOutcomes).includes(lost.id));
      const [reader, ids] = [new WholeLogReader(file), new Set()];
      await reader.read(({ id }) => ids.add(id));
      assert.deepEqual(
        [reader.state.firstBad, reader.firstPart, ids.has("call#0"), ids.has("later#7")],
        [null, 1, true, true],
      );
    }
  });

  it("goes on in the same file if it cannot be rotated", async () => {
    const warned = mock.method(process, "emitWarning", () => {});
    const log = await AuditLog.open(file, undefined, SMALL_PARTS);
    mkdirSync(`${file}.rotating`);
    for (const record of calls(20)) log.append(record);
    log.close();
    assert.deepEqual([linesOf(file).length, warned.mock.callCount()], [40, 1]);
  });

  it("deletes old files only under keepDays, and never an unresolved outcome or a file of the user's", async () => {
    const own = file.replace(".jsonl", ".202603.jsonl");
    await write(calls(1), SHORT, own);
    await write([lost, ...calls(20)]);
    for (const path of [own, partFile(file, 1), partFile(file, 2)]) age(path, 400);
    await write(calls(1));
    assert.ok(existsSync(partFile(file, 1)));
    const { unknownOutcomes } = await write([], { ...SMALL_PARTS, keepDays: 7 });
    assert.deepEqual(
      [1, 2, 3, 202_603].map((part) => existsSync(partFile(file, part))),
      [false, false, true, true],
    );
    assert.deepEqual([unknownOutcomes, verify().status], [[lost], 0]);
  });

  it("drops old lines under keepDays even if it never fills a file", async () => {
    await write([lost, ...calls(1)], SHORT);
    const later = Date.now() + 8 * DAY_MS;
    mock.method(Date, "now", () => later);
    await write([], { ...SHORT, keepDays: 7 });
    assert.deepEqual(readdirSync(dirname(file)), ["audit.jsonl"]);
    assert.deepEqual(
      entriesOf(file)
        .slice(1)
        .map(({ record }) => record),
      [lost],
    );
  });

  it("overwrites and deletes nothing unresolved of a chain whose current file was lost", async () => {
    await write([lost, ...calls(5)]);
    rmSync(file);
    const before = readFileSync(partFile(file, 1), "utf8");
    age(partFile(file, 1), 400);
    const records = calls(20, "new");
    const { extents } = await write(records, { ...SMALL_PARTS, keepDays: 7 });
    assert.equal(readFileSync(partFile(file, 1), "utf8"), before);
    assert.deepEqual(await readRecordAt(file, extents[1], "new#0"), records[1]);
  });

  it("is read only from its checkpoint on, also after a kill", async () => {
    const log = await AuditLog.open(file, undefined, SHORT);
    const [early, late] = [
      { ...sent, id: "early" },
      { ...sent, id: "late" },
    ];
    for (const record of [lost, early, { ...sent, id: "slow" }, ...calls(200), { ...answered, id: "slow" }, late])
      log.append(record);
    const killed = snapshot();
    log.close();
    appendFileSync(killed, '{"event_id":"');
    for (const path of [file, killed]) {
      // A start that read this line would report it.
      writeFileSync(path, readFileSync(path, "utf8").replace("call#100", "call#xxx"));
      const { found, unknownOutcomes } = await write(calls(1), SHORT, path);
      assert.deepEqual(found, { entries: 405, head: log.head, firstBad: null, tornLine: path === killed ? 406 : null });
      assert.deepEqual(idsOf(unknownOutcomes), [lost.id, "early", "late"]);
    }
    assert.equal(verify().status, 1);
  });

  const spoilt = {
    "is gone": () => rmSync(`${file}.checkpoint`),
    "is torn": () => fs.truncateSync(`${file}.checkpoint`, 200),
    "was edited": () =>
      writeFileSync(`${file}.checkpoint`, readFileSync(`${file}.checkpoint`, "utf8").replace(lost.id, "other")),
    "is past the log's end": () => writeFileSync(file, `${linesOf(file).slice(0, 9).join("\n")}\n`),
    "is another log's": async () =>
      cpSync(`${(await write(calls(90), SHORT, newLogFile())).file}.checkpoint`, `${file}.checkpoint`),
  };
  for (const [how, spoil] of Object.entries(spoilt)) {
    it(`is read in full if its checkpoint ${how}`, async () => {
      await write([lost, ...calls(100)], SHORT);
      await spoil();
      assert.deepEqual((await write(calls(1), SHORT)).unknownOutcomes, [lost]);
      assert.equal(verify().status, 0);
    });
  }

  it("is followed through its rotations", async () => {
    const seen = listener();
    const followed = new FollowedLog(file, new Feed("opened", seen.emit));
    for (const stem of ["a", "b"]) {
      await write(calls(12, stem));
      await followed.look();
    }
    assert.deepEqual([seen.ids(), seen.health.chain.firstBad], [[...numbered(12, "a"), ...numbered(12, "b")], null]);
  });

  it("lets the editor serve before its history is read, and then shows all of it in order", async () => {
    await write([lost, ...calls(200)], { ...SHORT, rotateMegabytes: 0.2 });
    const seen = listener();
    const log = await WorkspaceLog.open(dirname(file), new Feed("workspace", seen.emit));
    assert.deepEqual([seen.health, idsOf(log.unresolved)], [undefined, [lost.id]]);
    for (const record of calls(1, "new")) for (const tell of Object.values(log.recordTo)) tell(record);
    await log.reading;
    const all = [lost.id, ...numbered(200), "new#0"];
    assert.deepEqual([seen.ids(), idsOf(log.recent.records), seen.health.chain.firstBad], [all, all, null]);

    const keptAs = await log.setAside();
    log.close();
    assert.deepEqual(seen.ids(), [lost.id]);
    assert.match(gatehouse(["audit", "verify", keptAs]).stdout, /holds: \d+ lines in 4 files.\nHead/);
  });

  it("of a conversation expires by its own project's keepDays, unless it has an unresolved outcome", async () => {
    const home = process.env.XDG_STATE_HOME;
    process.env.XDG_STATE_HOME = tempFolder();
    try {
      const [usual, brief, mixed] = [tempFolder(), tempFolder(), tempFolder()];
      noteRetention(brief, "hooks", 2);
      noteRetention(mixed, "hooks", 2);
      noteRetention(mixed, "a server", 90);
      const logs = [usual, brief, mixed].map((project) => logFileOf(project, "chat"));
      const holding = ["server-held", "server-released"].map((name) => logFileOf(brief, name));
      for (const path of logs) await write(calls(1), SHORT, path);
      for (const path of holding) await write([lost], SHORT, path);
      new Releases(holding[1]).add(lost.id);
      const keptAfter = async (days) => {
        await dropExpired(Date.now() + days * DAY_MS);
        return [...logs, ...holding].map(existsSync);
      };
      assert.deepEqual(await keptAfter(3), [true, false, true, true, false]);
      assert.deepEqual(await keptAfter(31), [false, false, true, true, false]);
      assert.deepEqual(await keptAfter(91), [false, false, false, true, false]);
    } finally {
      if (home === undefined) delete process.env.XDG_STATE_HOME;
      else process.env.XDG_STATE_HOME = home;
    }
  });
});
