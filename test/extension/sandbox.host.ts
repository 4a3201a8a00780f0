import assert from "node:assert/strict";
import { commands } from "vscode";
import { eventually } from "../support/eventually.js";
import { activateGatehouse, type Gatehouse, reachesState } from "./extension.js";

/** Signal 0 only asks whether the process exists. */
const ends = (pid: number) => eventually(() => assert.throws(() => process.kill(pid, 0), { code: "ESRCH" }));

describe("the sandbox process", () => {
  let gatehouse: Gatehouse;

  async function runningAfter(command: string): Promise<number> {
    await commands.executeCommand(command);
    await reachesState(gatehouse, "running");
    const pid = gatehouse.pid();
    assert.ok(pid, "A running sandbox has a process id.");
    assert.doesNotThrow(() => process.kill(pid, 0));
    return pid;
  }

  beforeEach(async () => {
    gatehouse = await activateGatehouse();
    await commands.executeCommand("gatehouse.stop");
    await reachesState(gatehouse, "stopped");
  });

  it("is started once, however often Start is run", async () => {
    assert.equal(await runningAfter("gatehouse.start"), await runningAfter("gatehouse.start"));
  });

  it("ends on Stop, and that is no crash", async () => {
    const pid = await runningAfter("gatehouse.start");
    await commands.executeCommand("gatehouse.stop");
    await ends(pid);
    await reachesState(gatehouse, "stopped");
    assert.equal(gatehouse.pid(), undefined);
  });

  it("is replaced on Restart", async () => {
    const first = await runningAfter("gatehouse.start");
    assert.notEqual(await runningAfter("gatehouse.restart"), first);
    await ends(first);
  });

  it("is reported as crashed when it is killed, and Restart brings it back", async () => {
    const first = await runningAfter("gatehouse.start");
    process.kill(first, "SIGKILL");
    await reachesState(gatehouse, "crashed");
    assert.ok(gatehouse.status().problem, "A crash says what happened.");

    assert.notEqual(await runningAfter("gatehouse.restart"), first);
    assert.ok(!gatehouse.status().problem);
  });
});
