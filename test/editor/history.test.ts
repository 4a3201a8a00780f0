// Replaying, judging again, resending and saving, in the editor's process and with a real server behind the gate.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { afterThisTest, soon } from "../mcp/clients.js";
import { ALLOW_ALL, GUARDED, saying, tool, workspace } from "../mcp/workspace.js";
import { gatehouse } from "../support/command.js";
import { allTextIn, currentRecordsIn } from "../support/logged-records.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

const TEAM = "platform-team";
const env = { ...process.env, TEAM };
const entry = { env: { TEAM: "${env:TEAM}" } };
const twoTexts = {
  inputSchema: { type: "object", properties: { text: { type: "string" }, note: { type: "string" } } },
};
const TOOLS = [
  tool("team", { answer: { result: saying(TEAM) } }),
  tool("post", {}, twoTexts),
  tool("dies", { does: "die" }),
];

const project = (config) => workspace({ a: { entry, tools: [...TOOLS, tool("hangs", { does: "hang" })] } }, config);
const sentTo = (folder, name) =>
  folder.heard("a").flatMap(({ params }) => (params.name === name ? [params.arguments] : []));

function scenarioIn(folder, steps) {
  writeFiles(folder.cwd, { "a.scenario.yaml": stringify({ version: 1, turns: [{ steps }] }) });
  return join(folder.cwd, "a.scenario.yaml");
}

async function editorOn(folder, storage = tempFolder()) {
  const sandbox = await startSandbox(folder.cwd, undefined, storage, {
    env,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const exited = once(sandbox.child, "exit");
  const stop = () => (sandbox.child.connected && sandbox.close(), exited);
  afterThisTest(stop);
  await sandbox.request("awaitServers");
  const records = () => currentRecordsIn(join(storage, "audit.jsonl"));
  const recordOf = async (asked) => {
    const { callId } = await asked;
    return records().find(({ id }) => id === callId);
  };
  return {
    ...sandbox,
    storage,
    exited,
    stop,
    records,
    say: (userSaid) => sandbox.request("hear", { userSaid, clientId: null }),
    call: (name, args = {}) => recordOf(sandbox.request("callTool", { tool: name, arguments: args })),
    resend: (upTo, args = upTo.at(-1).arguments) =>
      recordOf(sandbox.request("resend", { records: upTo, arguments: args })),
    async changesOnReload() {
      const [[found]] = await Promise.all([once(sandbox.events, "verdictChanges"), sandbox.request("reload")]);
      return found;
    },
  };
}

describe("a variable's value in a result", () => {
  const PASTED = [
    { call: "team", as: "team" },
    { call: "post", args: { text: "${team}" }, expect: "ALLOW" },
  ];
  const onlyOurs = {
    rules: [ALLOW_ALL, { id: "ours", tools: ["post"], when: `size(args.text) != ${TEAM.length}`, verdict: "BLOCK" }],
  };

  it("is judged and sent as it is by a later step, and printed as a label", () => {
    const folder = project(onlyOurs);
    const { stdout, status } = gatehouse(["replay", scenarioIn(folder, PASTED), "--json"], { cwd: folder.cwd, env });
    assert.deepEqual([status, sentTo(folder, "post")], [0, [{ text: TEAM }]]);
    assert.deepEqual(JSON.parse(stdout).scenarios[0].effects.at(-1).arguments, { text: "[secret TEAM]" });
    assert.ok(!stdout.includes(TEAM));
  });

  it("is judged again and resent as it is, after a restart too, and is in no stored file", async () => {
    const folder = project(onlyOurs);
    const first = await editorOn(folder);
    const posted = await first.call("post", { text: TEAM });
    await first.stop();

    const editor = await editorOn(folder, first.storage);
    assert.deepEqual(await editor.changesOnReload(), { judged: 1, skipped: 0, changes: [] });
    await editor.resend([posted], { ...posted.arguments, note: "Again" });
    await assert.rejects(editor.resend([posted], { text: "To [secret TEAM]" }), /only as it was/);
    await assert.rejects(editor.resend([posted], { text: "other", note: "[secret TEAM]" }), /does not have here/);
    assert.deepEqual(sentTo(folder, "post"), [{ text: TEAM }, { text: TEAM, note: "Again" }]);

    const { text } = await editor.request("saveTurn", { records: [posted], file: join(folder.cwd, "b.scenario.yaml") });
    assert.match(text, /^# - Secrets\./m);
    const files = readdirSync(editor.storage, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
    for (const kept of [text, ...files.map((name) => allTextIn(join(editor.storage, name)))])
      assert.ok(!kept.includes(TEAM));
  });

  it("is concealed in the user's message as the panel shows it", async () => {
    const editor = await editorOn(project());
    const [[connected]] = await Promise.all([once(editor.events, "clients"), editor.say(`Post to ${TEAM}.`)]);
    assert.equal(connected.userSaid, "Post to [secret TEAM].");
  });

  it("is neither judged nor sent as a label where only the audit log is left", async () => {
    const folder = project(onlyOurs);
    const editor = await editorOn(folder);
    const posted = await editor.call("post", { text: TEAM });
    rmSync(join(editor.storage, "conversations"), { recursive: true, force: true });
    assert.deepEqual(await editor.changesOnReload(), { judged: 0, skipped: 1, changes: [] });
    await assert.rejects(editor.resend([posted]), /does not have here/);
    assert.equal(sentTo(folder, "post").length, 1);
  });
});

describe("a replayed call to a real tool, whose outcome is unknown", () => {
  it("is held when it is resent, after a restart too, until a person releases it", async () => {
    const folder = project();
    const first = await editorOn(folder);
    await first.request("replay", { file: scenarioIn(folder, [{ call: "dies", args: { text: "once" } }]) });
    const [lost] = first.records();
    const codesOf = async (resent) => (await resent).reasons.map(({ code }) => code);
    assert.deepEqual(await codesOf(first.resend([lost])), ["outcome_unresolved"]);
    // A resend that is lost holds its twin as well.
    assert.deepEqual(await codesOf(first.resend([lost], { text: "other" })), ["PROVIDER_OUTCOME_UNKNOWN"]);
    await first.stop();

    const editor = await editorOn(folder, first.storage);
    assert.deepEqual(await codesOf(editor.resend([lost], { text: "other" })), ["outcome_unresolved"]);
    assert.equal(sentTo(folder, "dies").length, 2);
    const released = await editor.request("act", {
      callId: lost.id,
      conversation: lost.conversation,
      action: "release",
    });
    assert.deepEqual(released, { refusal: null });
    await editor.resend([editor.records()[0]]);
    assert.equal(sentTo(folder, "dies").length, 3);
  });
});

describe("a message of the user's with no call after it", () => {
  it("counts when a call is judged again, resent or saved", async () => {
    const folder = project({ tools: { post: GUARDED } });
    const editor = await editorOn(folder);
    await editor.call("team");
    await editor.say("It goes to ann@example.com.");
    await editor.say("Send it now.");
    const posted = await editor.call("post", { text: "ann@example.com" });
    const upTo = editor.records();
    assert.deepEqual([posted.verdict, posted.userSaid], ["ALLOW", "Send it now."]);

    assert.deepEqual(await editor.changesOnReload(), { judged: 2, skipped: 0, changes: [] });
    await editor.say("And to bob@example.com.");
    await editor.say("");
    const resent = await editor.resend(upTo);
    const saved = await editor.request("saveTurn", {
      records: [upTo[0], resent],
      file: join(folder.cwd, "c.scenario.yaml"),
    });
    assert.equal(saved.text.match(/user: Send it now/g).length, 1);
    for (const text of ["ann@example.com", "bob@example.com"])
      assert.deepEqual((await editor.resend(upTo, { text })).originTags, { text: "user" });
    const { text } = await editor.request("saveTurn", { records: upTo, file: join(folder.cwd, "b.scenario.yaml") });
    assert.match(text, /user: It goes to ann@example.com[^]*user: Send it now[^]*expect: ALLOW/);
  });
});

describe("a call that is resent after Clear History", () => {
  it("has its true origin, or is said to be untraceable where the conversation's events are gone too", async () => {
    const editor = await editorOn(project({ tools: { post: GUARDED } }));
    await editor.say("It goes to ann@example.com.");
    await editor.call("team");
    await editor.request("clearHistory");
    await editor.say("Send it now.");
    const posted = await editor.call("post", { text: "ann@example.com" });
    assert.deepEqual((await editor.resend([posted])).originTags, { text: "user" });

    rmSync(join(editor.storage, "conversations"), { recursive: true });
    const { verdict, originTags, reasons } = await editor.resend([posted]);
    assert.deepEqual([verdict, originTags, reasons[0].detail], ["ESCALATE", {}, "forgotten"]);
  });
});

describe("the editor's process, told to stop with a call open", () => {
  async function withCallOpen() {
    const folder = project();
    const editor = await editorOn(folder);
    editor.call("hangs").catch(() => {});
    await soon(() => assert.equal(sentTo(folder, "hangs").length, 1));
    return editor;
  }
  const endingsIn = (editor) => editor.records().map(({ pending, executed }) => [pending, executed]);

  for (const how of ["disconnect", "SIGTERM"]) {
    it(`writes the call's final line on ${how}`, async function () {
      if (how === "SIGTERM" && process.platform === "win32") this.skip();
      const editor = await withCallOpen();
      if (how === "SIGTERM") editor.child.kill(how);
      else editor.close();
      await editor.exited;
      assert.deepEqual(endingsIn(editor), [[false, null]]);
    });
  }

  it("writes it too if it answers into a channel that the editor has just closed", async function () {
    if (process.platform === "win32") this.skip();
    const editor = await withCallOpen();
    // Paused, it finds the request before it finds that the channel is closed.
    editor.child.kill("SIGSTOP");
    editor.child.send({ id: 0, method: "cancel", params: { id: 0 } });
    editor.close();
    await once(editor.child, "disconnect");
    editor.child.kill("SIGCONT");
    assert.deepEqual(await editor.exited, [0, null]);
    assert.deepEqual(endingsIn(editor), [[false, null]]);
  });
});
