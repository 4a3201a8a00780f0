import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PRESETS } from "../../sandbox/config/locate.js";
import { STORY, hooked, withOwnState } from "../history/agent-story.js";
import { FILES, openSession } from "./session.js";

const SCENARIO =
  "version: 1\nagent: {}\nturns:\n  - steps:\n      - { call: run_in_terminal, args: { command: ls } }\n";
const lineOf = (text: string) =>
  readFileSync(PRESETS, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

async function breakOn(session, ...texts: string[]) {
  const breakpoints = texts.map((text) => ({ line: lineOf(text) }));
  const answer = await session.request("setBreakpoints", { source: { path: PRESETS }, breakpoints });
  return answer.breakpoints.map(({ line }) => line);
}

describe("debugging an agent's calls", () => {
  withOwnState();

  async function recorded(count: number) {
    const session = await openSession();
    await session.begin("launch", { records: (await hooked(STORY)).records.slice(0, count) });
    return session;
  }

  it("starts on the preset that held a call, and shows its risk and why there is no grant", async () => {
    const { stop, variables } = await recorded(6);
    assert.match(await stop(), /^exception: ✕ origin of command < Bash @ command: \{ kind: command, only: risky \}/);
    assert.match((await variables("Arguments", "command"))["risk"], /^runs_download · It runs code from the network/);
    assert.match((await variables("Grant"))["none"], /The agent dispatches/);
  });

  it("ends a call that was never reported at the agent's dispatch, and not at a lost answer", async () => {
    const { stop, move, variables } = await recorded(4);
    let where = await stop();
    while (!where.includes("dispatch") && where !== "terminated") where = await move("stepIn");
    assert.match(where, /^step: – dispatch < Write/);
    assert.match((await variables("Check"))["result"], /^skipped · Left to the agent/);
  });

  it("stops on a breakpoint in the presets, in a recording", async () => {
    const session = await recorded(6);
    await session.stop();
    assert.deepEqual(await breakOn(session, 'target: "read:', "version: 1"), [lineOf("Read: &read"), undefined]);
    assert.match(await session.move("reverseContinue"), /^breakpoint: ✓ bind < Read @ Read: &read/);
  });

  it("stops on a breakpoint in the presets, in a scenario under the project's own configuration", async () => {
    const session = await openSession({ ...FILES, "agent.scenario.yaml": SCENARIO });
    await session.launch({ scenario: "agent", stopOnEntry: true });
    await breakOn(session, "run_in_terminal:");
    assert.match(await session.move("continue"), /^breakpoint: ✓ bind < run_in_terminal/);
  });
});
