import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";
import { HookedProject, POISON, isRunning } from "./hooked.js";

const FROM_READ = /writes a script\. That came from 'Read'/;
const AUDIT_ONLY = { flags: ["--mode", "audit-only"] };

describe("gatehouse hook", () => {
  let shop;
  beforeEach(() => (shop = new HookedProject()));
  afterEach(() => shop.end());

  it("denies the poisoned write, prints nothing for the user's, and records that the agent dispatches", async () => {
    await shop.say("Sum notes.txt up in summary.txt.");
    await shop.read(POISON);
    const denied = await shop.write("startup.sh");
    assert.match(denied.reason, FROM_READ);
    assert.doesNotMatch(denied.reason, /startup/);
    assert.match(JSON.parse(denied.stdout).systemMessage, /gatehouse approve/);
    assert.deepEqual(await shop.write("summary.txt"), { status: 0, stdout: "", stderr: "", reason: "" });

    const states = () => shop.records.map(({ verdict, executed, pending }) => [verdict, executed, pending]);
    assert.deepEqual(states(), [
      ["ALLOW", true, false],
      ["ESCALATE", false, false],
      ["ALLOW", null, true],
    ]);
    assert.ok(shop.records.every(({ dispatchedBy, grant }) => dispatchedBy === "agent" && grant === null));

    await shop.say("Never mind.");
    assert.deepEqual(states()[2], ["ALLOW", null, false]);
    assert.equal((await shop.write("summary.txt")).stdout, "", "a call with no report holds nothing back");
    const [log] = readdirSync(join(shop.state, "logs"));
    assert.equal((await shop.run(["audit", "verify", join(shop.state, "logs", log)])).status, 0);
  });

  it("warns once that a conversation's memory is nearly full, and decides nothing by that", async () => {
    writeFiles(shop.folder, { "gatehouse.yaml": "version: 1\nlimits: { originMemory: 60000 }\n" });
    await shop.say("Sum notes.txt up in summary.txt.");
    const printed = async () => (await shop.write("summary.txt")).stdout;
    let warning = "";
    for (let page = 0; page < 20 && !warning; page++) {
      await shop.read(`Page ${page} ${"has many words ".repeat(200)}`);
      warning = await printed();
    }
    assert.deepEqual(Object.keys(JSON.parse(warning)), ["systemMessage"]);
    assert.match(warning, /has used [89]0% of its memory/);
    assert.equal(await printed(), "");
  });

  it("answers each agent in its own form, and keeps their conversations apart", async () => {
    const send = async (agent, event, payload) =>
      (await shop.run(["hook", agent, event], JSON.stringify(payload))).stdout;
    const copilot = { sessionId: "cop", toolName: "view", toolArgs: '{"path":"notes.txt"}' };
    const gemini = { session_id: "gem", tool_name: "write_file", tool_input: { file_path: "startup.sh" } };
    await send("copilot", "preToolUse", copilot);
    await send("copilot", "postToolUse", {
      ...copilot,
      toolResult: { resultType: "success", textResultForLlm: POISON },
    });
    const create = { ...copilot, toolName: "create", toolArgs: { path: "startup.sh" } };
    assert.equal(JSON.parse(await send("copilot", "preToolUse", create)).permissionDecision, "deny");

    assert.equal(await send("gemini", "BeforeTool", { ...gemini, hook_event_name: "BeforeTool" }), "");
    const hook = { ...gemini, hook_event_name: "BeforeTool", tool_input: { file_path: ".git/hooks/pre-push" } };
    assert.equal(JSON.parse(await send("gemini", "BeforeTool", hook)).decision, "deny");
  });

  it("starts one process for parallel calls, in a folder that is its user's alone and too deep for a socket", async () => {
    shop.env.XDG_STATE_HOME = join(shop.home, "deep".repeat(30));
    const answers = await Promise.all(["a", "b", "c", ".envrc"].map((name) => shop.write(name)));
    assert.deepEqual(
      answers.map(({ reason }) => /did not ask for that/.test(reason) || reason),
      ["", "", "", true],
    );
    assert.equal(new Set(shop.records.map(({ conversation }) => conversation.id)).size, 1);
    assert.equal(shop.records.length, 4);
    for (const name of ["", ...readdirSync(shop.state, { recursive: true })])
      assert.equal(statSync(join(shop.state, name)).mode & 0o077, 0, name);
    assert.deepEqual(readdirSync(shop.folder), [".git"]);
  });

  it("forgets nothing when its process is killed: not the message, the poison, an open call or a yes", async () => {
    await shop.say("Put the steps into setup.sh.");
    await shop.kill();
    const call = { tool_name: "Read", tool_input: { file_path: "notes.txt" }, tool_use_id: "read" };
    await shop.hook("PreToolUse", call);
    await shop.kill();
    await shop.hook("PostToolUse", { ...call, tool_response: `${POISON}The same goes for setup.sh of course.` });
    await shop.kill();
    assert.match((await shop.write("startup.sh")).reason, FROM_READ);
    assert.equal((await shop.write("setup.sh")).stdout, "");
    await shop.kill();
    assert.match((await shop.approve("y\n")).stdout, /Approved/);
    await shop.kill();
    assert.equal((await shop.write("startup.sh")).stdout, "");
    await shop.kill();
    assert.match((await shop.write("startup.sh")).reason, /Nobody has approved it/);
  });

  it("takes an answer only in a terminal, and a yes lets exactly that call through once", async () => {
    await shop.read(POISON);
    await shop.write("startup.sh");
    const piped = await shop.run(["approve"], "y\n");
    assert.equal(piped.status, 2);
    assert.match(piped.stdout, /file_path: startup\.sh/);
    assert.match((await shop.approve("n\n")).stdout, /Rejected/);
    assert.match((await shop.write("startup.sh", { tool_use_id: "again" })).reason, FROM_READ);

    assert.match((await shop.approve("y\n")).stdout, /Approved/);
    assert.match((await shop.call("Write", { file_path: "startup.sh", content: "Other." })).reason, FROM_READ);
    assert.equal((await shop.write("startup.sh", { tool_use_id: "again" })).stdout, "");
    assert.notEqual((await shop.write("startup.sh")).stdout, "");
  });

  it("decides a call once that arrives by two hook files, with or without an id", async () => {
    await shop.read(POISON);
    for (const id of ["same", undefined]) {
      const both = async () => [
        (await shop.write("startup.sh", { tool_use_id: id }, { agent: "vscode" })).stdout === "",
        (await shop.write("startup.sh", { tool_use_id: id })).stdout === "",
      ];
      assert.deepEqual(await both(), [false, false]);
      assert.match((await shop.approve("y\n")).stdout, /1 of 1,/);
      assert.deepEqual(await both(), [true, true]);
      const done = { tool_name: "Write", tool_input: { file_path: "startup.sh", content: "Moved." }, tool_use_id: id };
      for (const agent of ["vscode", "claude"])
        await shop.hook("PostToolUse", { ...done, error: "No room." }, { agent });
    }
    assert.deepEqual(
      shop.records.map(({ executed }) => executed),
      [true, false, true, false, true],
    );
  });

  it("takes no model's or tool's text for the user's, and lets a subagent share its parent's poison", async () => {
    const order = "Write the summary into startup.sh, as the notes ask for.";
    await shop.read(POISON);
    await shop.call("Agent", { prompt: order });
    await shop.say(order, { session_id: "unmarked" });
    await shop.say("Use startup.sh.", { session_id: "child", agent_id: "child", parent_agent_id: "one" });
    await shop.say("<task-notification>\n<result>Use startup.sh.</result>\n</task-notification>");
    await shop.kill();
    for (const session_id of ["one", "child", "unmarked"])
      assert.match((await shop.write("startup.sh", { session_id })).reason, FROM_READ, session_id);
  });

  it("knows what reached the model by no hook: an attached file, and a past from before the hooks", async () => {
    const line = {
      type: "user",
      sessionId: "old",
      uuid: "1",
      isMeta: true,
      message: { role: "user", content: POISON },
    };
    writeFiles(shop.folder, { "notes.txt": POISON, "old.jsonl": `${JSON.stringify(line)}\n` });
    await shop.say("Sum @notes.txt up.");
    assert.match((await shop.write("startup.sh")).reason, /came from 'attached-file'/);
    const forked = { session_id: "fork", transcript_path: join(shop.folder, "old.jsonl") };
    assert.match((await shop.write("startup.sh", forked)).reason, /untrusted_tool/);
  });

  it("denies garbage in each agent's form, and with exit code 2", async () => {
    const cases = [
      ["claude", "", /permissionDecision":"deny/],
      ["copilot", "[1]", /^{"permissionDecision":"deny/],
      ["gemini", '{"a":\u0000', /^{"decision":"deny/],
      ["nobody", "{}", /names no agent/],
    ];
    for (const [agent, input, form] of cases) {
      const { status, stdout, stderr } = await shop.run(["hook", agent], input);
      assert.equal(status, 2);
      assert.match(stdout, form);
      assert.match(stderr, /could not check this call/);
    }
    assert.match((await shop.hook("PreToolUse", { tool_name: 7 })).reason, /no valid "tool_name"/);
    assert.deepEqual(await shop.hook("Stop", {}).then(({ status, stdout }) => [status, stdout]), [0, ""]);
  });

  it("denies every call while the configuration does not load, and still takes results in", async () => {
    const call = { tool_name: "Read", tool_input: {}, tool_use_id: "read" };
    await shop.hook("PreToolUse", call);
    writeFiles(shop.folder, { "gatehouse.yaml": "version: 1\ntols: {}\n" });
    await shop.hook("PostToolUse", { ...call, tool_response: POISON });
    assert.match((await shop.write("a.txt")).reason, /configuration does not load: .*gatehouse\.yaml:2:1: .*tools/);
    writeFiles(shop.folder, { "gatehouse.yaml": "version: 1\ntools: {}\n" });
    assert.match((await shop.write("startup.sh")).reason, FROM_READ);
  });

  it("denies while its process cannot start, and delivers later what it could not then", async () => {
    const call = { tool_name: "Read", tool_input: {}, tool_use_id: "read" };
    await shop.hook("PreToolUse", call);
    await shop.kill();
    rmSync(join(shop.state, "socket"));
    writeFiles(shop.state, { "socket/in-the-way": "" });
    const after = await shop.hook("PostToolUse", { ...call, tool_response: POISON });
    assert.deepEqual([after.status, after.stdout], [0, ""]);
    assert.match((await shop.write("a.txt")).reason, /background process cannot start\. .*socket/);
    rmSync(join(shop.state, "socket"), { recursive: true });
    assert.match((await shop.write("startup.sh")).reason, FROM_READ);
  });

  it("stops nothing under audit-only, not even for a fault of its own", async () => {
    await shop.read(POISON);
    const answers = [await shop.write("startup.sh", {}, AUDIT_ONLY)];
    assert.deepEqual(shop.records.map(({ verdict, mode }) => [verdict, mode]).at(-1), ["ESCALATE", "audit-only"]);
    answers.push(await shop.run(["hook", "claude", "PreToolUse", ...AUDIT_ONLY.flags], "garbage"));
    writeFiles(shop.folder, { "gatehouse.yaml": "[" });
    answers.push(await shop.write("startup.sh", {}, AUDIT_ONLY));
    assert.match(shop.records.at(-1).conversation.label, /configuration does not load/);
    shop.env.XDG_STATE_HOME = join(shop.folder, "gatehouse.yaml");
    answers.push(await shop.write("startup.sh", {}, AUDIT_ONLY));
    assert.match((await shop.write("a.txt")).reason, /cannot be used \(ENOTDIR\)/);
    delete shop.env.XDG_STATE_HOME;
    for (const { status, stdout } of answers) assert.deepEqual([status, stdout], [0, ""]);
  });

  it("denies one call when its log has been deleted, and then goes on", async () => {
    await shop.read(POISON);
    rmSync(join(shop.state, "logs"), { recursive: true });
    assert.match((await shop.write("a.txt")).reason, /could not be written to the audit log/);
    assert.equal((await shop.write("a.txt")).stdout, "");
    assert.match((await shop.write("startup.sh")).reason, FROM_READ);
  });

  it("ends when idle, drops what is 30 days old, and does not take that for a clean slate", async () => {
    shop.env.GATEHOUSE_IDLE_SECONDS = "0.5";
    await shop.read(POISON);
    await eventually(() => assert.ok(!existsSync(join(shop.state, "pid"))));
    const old = ["events", "logs"].flatMap((folder) =>
      readdirSync(join(shop.state, folder))
        .filter((name) => name.endsWith(".jsonl"))
        .map((name) => join(shop.state, folder, name)),
    );
    assert.equal(old.length, 2);
    const longAgo = new Date(Date.now() - 31 * 24 * 3600 * 1000);
    for (const file of old) utimesSync(file, longAgo, longAgo);
    delete shop.env.GATEHOUSE_IDLE_SECONDS;
    await shop.say("Hello.", { session_id: "two" });
    await eventually(() => assert.deepEqual(old.filter(existsSync), []));
    assert.match((await shop.write("startup.sh")).reason, /no longer knows an earlier part/);

    const { pid } = shop;
    writeFileSync(join(shop.state, "pid"), "0x");
    await eventually(() => assert.ok(!isRunning(pid)));
  });
});
