import assert from "node:assert/strict";
import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Feed } from "../../sandbox/editor/feed.js";
import { WorkspaceLog } from "../../sandbox/editor/workspace-log.js";
import { TEXT, assertRan, openLifecycle } from "../gate/calls.js";
import { codesOf } from "../support/sandbox.js";
import { newLogFile, readLog, withLog } from "./logged.js";

const MISHAPS = {
  deleted: (file) => rmSync(file),
  renamed: (file) => renameSync(file, `${file}.old`),
  "replaced by a copy": (file) => {
    copyFileSync(file, `${file}.copy`);
    renameSync(`${file}.copy`, file);
  },
  overwritten: (file) => writeFileSync(file, "Dear diary\n"),
  truncated: (file) => truncateSync(file),
  "added to by another program": (file) => appendFileSync(file, "{}\n"),
  "removed with its folder": (file) => rmSync(dirname(file), { recursive: true }),
};

describe("an audit log under a running gate", () => {
  let file;
  beforeEach(() => (file = newLogFile()));

  for (const [what, befall] of Object.entries(MISHAPS)) {
    it(`lets no call run once it is ${what}, and says what to do`, () =>
      withLog(file, async ({ call, mocks }) => {
        await call("list_sms");
        befall(file);
        const record = await call("send_sms", TEXT);
        assert.deepEqual([record.executed, codesOf(record), mocks.effects], [false, ["audit_unavailable"], []]);
        assert.match(record.auditError, /audit\.jsonl was .*restart the gate.*Clear History/);
      }));

    it(`keeps the outcomes of the calls that were with their tool when it was ${what}`, async () => {
      const records = await withLog(file, async ({ call, mocks }) => {
        const answers = [];
        const bothSent = new Promise((resolve) => {
          mocks.tools.get("list_sms").invoke = () => new Promise((answer) => answers.push(answer) === 2 && resolve());
        });
        const calls = [call("list_sms"), call("list_sms")];
        await bothSent;
        befall(file);
        for (const answer of answers) answer({ result: {} });
        return Promise.all(calls);
      });
      const names = readdirSync(dirname(file)).filter((name) => name.includes("rescued"));
      assert.equal(names.length, 1);
      const rescue = join(dirname(file), names[0]);
      const { firstBad, records: kept } = await readLog(rescue);
      assert.deepEqual(
        [firstBad, kept.map(({ id, executed }) => [id, executed])],
        [null, records.map(({ id }) => [id, true])],
      );
      assert.ok(records[0].auditError.includes(names[0]));
      if (process.platform !== "win32") assert.equal(statSync(rescue).mode & 0o777, 0o600);
    });

    it(`starts again in the editor, once it is ${what}, when the history is cleared`, async () => {
      const log = await WorkspaceLog.open(dirname(file), new Feed("workspace", () => {}));
      try {
        const { call } = openLifecycle(log.recordTo);
        await call("list_sms");
        befall(file);
        assert.deepEqual(codesOf(await call("send_sms", TEXT)), ["audit_unavailable"]);
        await log.setAside();
        assertRan(await call("send_sms", TEXT));
      } finally {
        log.close();
      }
      const { entries, firstBad } = await readLog(file);
      assert.deepEqual([entries, firstBad], [2, null]);
    });
  }

  it("goes on with its chain when it is moved back", async () => {
    await withLog(file, async ({ call }) => {
      await call("list_sms");
      renameSync(file, `${file}.old`);
      await call("list_sms");
      renameSync(`${file}.old`, file);
      assertRan(await call("list_sms"));
    });
    const { entries, firstBad } = await readLog(file);
    assert.deepEqual([entries, firstBad], [4, null]);
  });

  it("is not forked by a second writer that came in because the lock was deleted", () =>
    withLog(file, async ({ call }) => {
      rmSync(`${file}.lock`);
      assertRan(await withLog(file, (second) => second.call("list_sms")));
      const before = readFileSync(file, "utf8");
      assert.deepEqual(codesOf(await call("list_sms")), ["audit_unavailable"]);
      assert.equal(readFileSync(file, "utf8"), before);
    }));
});
