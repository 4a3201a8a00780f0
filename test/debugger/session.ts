// Drives the debug adapter as an editor would, over a workspace of files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DebugAdapter } from "../../sandbox/debugger/adapter.js";
import { Configs } from "../../sandbox/editor/configs.js";
import { targetsOf } from "../../sandbox/editor/debug-targets.js";
import { Feed } from "../../sandbox/editor/feed.js";
import { Replays } from "../../sandbox/editor/replays.js";
import { LiveGate } from "../../sandbox/runtime/live-gate.js";
import { eventually } from "../support/eventually.js";
import { tempFolder } from "../support/temp-folder.js";

export const FILES = {
  "gatehouse.yaml": `version: 1
extends: demo
tools:
  issue_refund:
    target: "crm:customer:{customerId}"
    sensitive:
      customerId: [user]
      amount: [user]
rules:
  - id: no-odd-refunds
    tools: [issue_refund]
    when: args.amount > 50 && origins.customerId == "user" && args.amount < 100
    verdict: BLOCK
    reason: Not this much.
`,
  "refunds.scenario.yaml": `version: 1
turns:
  - user: Refund 20, 80 and 900 to customer 42.
    steps:
      - call: issue_refund
        args: { customerId: "42", amount: 20 }
      - call: issue_refund
        args: { customerId: "42", amount: 80 }
      - wait: 1
  - user: Go on.
    steps:
      - { call: issue_refund, args: { customerId: "42", amount: 900 }, approve: true }
      - { call: issue_refund, args: { customerId: "42", amount: 20 }, fault: lose_answer }
`,
};

export async function openSession(files = FILES) {
  const folder = tempFolder(files);
  const records = new Map();
  const dispatched = [];
  const onRecord = (record) => {
    records.set(record.id, record);
    if (record.pending && record.executed === null) dispatched.push(record.arguments);
  };
  const configs = new Configs(true);
  const { running } = await configs.open(join(folder, "gatehouse.yaml"));
  const live = new LiveGate(running, { host: "stand-in", userSaid: "Refund 20 to customer 42.", onRecord });
  const debuggable = {
    configOf: (conversation) => configs.inForce(conversation.config)?.current.config,
    replays: new Replays(configs, { onRecord }),
    feed: new Feed("workspace", () => {}),
    live: () => live,
  };
  return {
    folder,
    records,
    dispatched,
    live,
    configs,
    ...clientOf(debuggable, folder),
    another: () => clientOf(debuggable, folder),
  };
}

function clientOf(debuggable, folder) {
  const messages = [];
  const adapter = new DebugAdapter(targetsOf(debuggable), (message) =>
    messages.push(JSON.parse(JSON.stringify(message))),
  );
  let seq = 0;
  let read = 0;

  async function request(command, args) {
    const asked = ++seq;
    await adapter.receive({ seq: asked, type: "request", command, arguments: args });
    const { success, body, message } = messages.find((sent) => sent.request_seq === asked);
    if (!success) throw new Error(message);
    return body;
  }

  /** Waits for the next stop, and gives it as `reason: frame < frame @ the line's text`, or `terminated`. */
  async function stop() {
    assert.ok(read < 10_000, "The debugger keeps stopping.");
    const { event, body } = await eventually(() => {
      const index = messages.findIndex((sent, at) => at >= read && ["stopped", "terminated"].includes(sent.event));
      assert.ok(index >= 0, "The debugger did not stop.");
      read = index + 1;
      return messages[index];
    });
    if (event === "terminated") return event;
    const { stackFrames } = await request("stackTrace", { threadId: 1 });
    const [{ source, line }] = stackFrames;
    const names = stackFrames.slice(0, -1).map(({ name }) => name);
    return `${body.reason}: ${names.join(" < ")} @ ${readFileSync(source.path, "utf8").split("\n")[line - 1].trim()}`;
  }

  async function variables(...path) {
    let shown = (await request("scopes", { frameId: 1 })).scopes;
    for (const step of path) {
      const { variablesReference } = shown.find(({ name }) => name === step);
      shown = (await request("variables", { variablesReference })).variables;
    }
    return Object.fromEntries(shown.map(({ name, value }) => [name, value]));
  }

  const setBreakpoints = async (file, breakpoints) =>
    (await request("setBreakpoints", { source: { path: join(folder, file) }, breakpoints })).breakpoints;

  async function begin(command, args, { filters = [], filterOptions, breakpoints = {} } = {}) {
    await request("initialize", { adapterID: "gatehouse" });
    await request(command, args);
    for (const [file, wanted] of Object.entries(breakpoints)) await setBreakpoints(file, wanted);
    await request("setExceptionBreakpoints", { filters, filterOptions });
    await request("configurationDone");
  }

  return {
    messages,
    request,
    stop,
    variables,
    setBreakpoints,
    begin,
    move: async (command) => (await request(command, { threadId: 1 }), stop()),
    output: () => messages.flatMap(({ event, body }) => (event === "output" ? [body.output] : [])).join(""),
    async launch({ stopOnEntry, scenario = "refunds", ...setup } = {}) {
      await begin("launch", { scenario: join(folder, `${scenario}.scenario.yaml`), stopOnEntry }, setup);
      return stop();
    },
  };
}
