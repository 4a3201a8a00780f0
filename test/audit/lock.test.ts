import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { mock } from "node:test";
import { LogInUseError, lockForWriting, writerOf } from "../../sandbox/audit/lock.js";
import { packageFile } from "../../sandbox/package-files.js";
import { newLogFile } from "./logged.js";

function takes(file) {
  try {
    return Boolean(lockForWriting(file));
  } catch (error) {
    assert.ok(error instanceof LogInUseError, error);
    return false;
  }
}

function lockedBy(pid) {
  const file = newLogFile();
  writeFileSync(`${file}.lock`, String(pid));
  return file;
}

describe("the lock of an audit log", () => {
  let deadPid;
  before(() => (deadPid = spawnSync(process.execPath, ["--version"]).pid));
  afterEach(() => mock.restoreAll());

  for (const look of [1, 2]) {
    it(`has one writer if a rival arrives during look ${look} at its dead holder`, () => {
      const file = lockedBy(deadPid);
      const kill = mock.method(process, "kill");
      const taken = [];
      kill.mock.mockImplementationOnce((pid, signal) => {
        kill.mock.restore();
        taken.push(takes(file));
        return process.kill(pid, signal);
      }, look - 1);
      taken.push(takes(file));
      assert.deepEqual([taken.length, taken.filter(Boolean).length], [2, 1]);
    });
  }

  it("has one writer when several processes find it stale at once", async () => {
    const script = packageFile("test/audit/rival-writer.ts");
    const rivals = Array.from({ length: 3 }, () => fork(script, { execArgv: ["--import", "tsx"] }));
    const answers = () => Promise.all(rivals.map(async (rival) => (await once(rival, "message"))[0]));
    try {
      await answers();
      for (let round = 0; round < 100; round++) {
        const file = lockedBy(deadPid);
        for (const rival of rivals) rival.send(file);
        assert.deepEqual(
          (await answers()).filter((answer) => answer !== "refused"),
          ["writer"],
        );
      }
    } finally {
      for (const rival of rivals) rival.kill();
    }
  });

  it("is taken from an earlier process that had our id, but not from ourselves", () => {
    const file = lockedBy(process.pid);
    assert.equal(writerOf(file), undefined);
    assert.deepEqual([takes(file), takes(file), writerOf(file)], [true, false, process.pid]);
  });

  it("is taken over after a process died while taking it over, and leaves no file behind", () => {
    const file = lockedBy(deadPid);
    writeFileSync(`${file}.lock.lock`, String(deadPid));
    lockForWriting(file)();
    assert.deepEqual(readdirSync(dirname(file)), []);
  });

  it("is a bare process id, both to read and to write", () => {
    assert.throws(() => lockForWriting(lockedBy(process.ppid)), new RegExp(`Process ${process.ppid} is writing`));
    const file = newLogFile();
    lockForWriting(file);
    assert.equal(readFileSync(`${file}.lock`, "utf8"), String(process.pid));
  });

  it("stays with its new holder when a writer that lost it lets go", () => {
    const file = newLogFile();
    const unlockFirst = lockForWriting(file);
    rmSync(`${file}.lock`);
    const unlockSecond = lockForWriting(file);
    unlockFirst();
    assert.equal(writerOf(file), process.pid);
    writeFileSync(`${file}.lock`, String(process.ppid));
    unlockSecond();
    assert.equal(writerOf(file), process.ppid);
  });
});
