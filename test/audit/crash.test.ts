import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { LogInUseError } from "../../sandbox/audit/lock.js";
import { AuditLog } from "../../sandbox/audit/log.js";
import { packageFile } from "../../sandbox/package-files.js";
import { SMALL_REFUND, assertBlocked } from "../gate/calls.js";
import { gatehouse } from "../support/command.js";
import { newLogFile, readLog, withLog } from "./logged.js";

describe("kill -9 in the middle of a call", () => {
  it("leaves a log that verifies, shows the call as null, and passes to a new writer", async () => {
    const file = newLogFile();
    const script = packageFile("test/audit/stuck-writer.ts");
    const writer = spawn(process.execPath, ["--import", "tsx", script, file], { stdio: ["pipe", "pipe", "inherit"] });
    const ended = once(writer, "close");
    try {
      assert.match(String(await Promise.race([once(writer.stdout, "data"), ended])), /reached/);
      await assert.rejects(AuditLog.open(file), LogInUseError);
    } finally {
      writer.kill("SIGKILL");
      await ended;
    }

    assert.equal(gatehouse(["audit", "verify", file]).status, 0);
    await withLog(file, async ({ log, gate, call }) => {
      assert.deepEqual(
        log.unknownOutcomes.map((record) => [record.arguments, record.executed, record.pending]),
        [[SMALL_REFUND, null, false]],
      );
      gate.restore(log.unknownOutcomes[0]);
      assertBlocked(await call("issue_refund", SMALL_REFUND), ["outcome_unresolved"]);
    });
    const { entries, firstBad } = await readLog(file);
    assert.deepEqual([entries, firstBad], [2, null]);
  });
});
