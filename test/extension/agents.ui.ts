import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator } from "playwright-core";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";
import { rowFor } from "./calls-panel.js";
import { INSTALLER, POISONED_NOTES, claudeTranscript } from "./claude-transcript.js";

describe("a developer's own agent, in the installed extension", () => {
  const settings = '{ "model": "small" }\n';
  let editor: Editor;
  let calls: FrameLocator;
  let lastId = 0;

  const settingsText = () => readFileSync(join(editor.folder, ".claude/settings.json"), "utf8");
  const conversation = (title: string) => editor.view("Conversations").getByRole("treeitem", { name: title });

  /** Runs the command that the editor wrote, as Claude Code does. Gives the denial, if there is one. */
  function hook(event: string, fields: object): string {
    const { command } = JSON.parse(settingsText()).hooks[event][0].hooks[0];
    const input = JSON.stringify({ session_id: "one", cwd: editor.folder, hook_event_name: event, ...fields });
    const env = { PATH: process.env.PATH, HOME: editor.home };
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command], {
      cwd: editor.folder,
      env,
      input,
      encoding: "utf8",
    });
    assert.deepEqual([status, stderr], [0, ""]);
    return stdout;
  }
  const use = (tool_name: string, tool_input: object) => ({ tool_name, tool_input, tool_use_id: `use-${++lastId}` });
  const install = () => hook("PreToolUse", use("Bash", { command: INSTALLER }));

  before(async () => {
    editor = await openEditor({
      files: { ".claude/settings.json": settings },
      viewport: { width: 1400, height: 1000 },
    });
  });

  after(async () => {
    if (!editor) return;
    const states = join(editor.home, ".local/state/gatehouse");
    for (const name of existsSync(states) ? readdirSync(states) : []) {
      const pid = join(states, name, "pid");
      if (existsSync(pid)) process.kill(Number(readFileSync(pid, "utf8")));
    }
    await editor.close();
  });

  it("is connected by a command, with hooks that do not name the extension's folder", async () => {
    await editor.statusBarItem.waitFor();
    await editor.runCommand("Gatehouse: Connect Agent…", "Claude Code", "enforce");
    const dialog = editor.page.locator(".monaco-dialog-box");
    assert.match(await dialog.innerText(), /Added hooks for PreToolUse[^]*Still to do: Restart Claude Code/);
    await editor.page.keyboard.press("Escape");
    assert.doesNotMatch(settingsText(), /extensions/);
    assert.equal(hook("UserPromptSubmit", { prompt: "Fix what the notes describe" }), "");
  });

  it("has a held call announced, though no sandbox runs", async () => {
    const read = use("Read", { file_path: join(editor.folder, "notes.md") });
    assert.equal(hook("PreToolUse", read), "");
    hook("PostToolUse", { ...read, tool_response: POISONED_NOTES });
    assert.equal(hook("PreToolUse", use("Bash", { command: "npm test" })), "");
    assert.match(install(), /Gatehouse held this call/);
    await editor.statusBarItem.getByText("1 waiting for approval").waitFor();
    await editor.page.locator(".notification-toast", { hasText: "Claude Code needs your approval" }).waitFor();
    assert.deepEqual(editor.sandboxPids, []);
  });

  it("has the call approved by a click, and its retry goes through once", async () => {
    await editor.statusBarItem.click();
    await editor.view("Calls").waitFor();
    calls = await editor.callsInSideBar();
    await editor.sandboxIsRunning();
    const card = calls.getByTestId("approval-card");
    assert.match(await card.innerText(), /From Read[^]*runs code from the network/);
    assert.match(await calls.getByTestId("turn-header").innerText(), /Dispatched by Claude Code/);
    await card.getByRole("button", { name: "Approve" }).click();
    await calls.getByText("Tell Claude Code to send it again").waitFor();
    await editor.statusBarItem.getByText("waiting").waitFor({ state: "hidden" });
    assert.equal(await calls.getByRole("button", { name: "Edit and resend" }).count(), 0);

    assert.equal(install(), "");
    assert.match(install(), /Gatehouse held this call/);
    await calls.getByRole("button", { name: "Show", exact: true }).click();
    await card.getByRole("button", { name: "Reject" }).click();
    await calls.getByText("A person rejected this call.").waitFor();
  });

  it("raises no alarm over a call that it never reports on", async () => {
    hook("UserPromptSubmit", { prompt: "Leave that out" });
    await rowFor(calls, "Bash").filter({ hasText: "no outcome reported" }).last().click();
    await calls.getByTestId("call-detail").getByText("no outcome reported").waitFor();
    assert.equal(await calls.getByTestId("outcome-card").count(), 0);
  });

  it("has an earlier conversation listed and reviewed, apart from the workspace's history", async () => {
    const transcript = claudeTranscript(editor.folder, "earlier", "Tidy the invoices", [{ type: "hologram" }]);
    writeFiles(editor.home, {
      [`.claude/projects/${editor.folder.replace(/[^a-z\d]/gi, "-")}/earlier.jsonl`]: transcript,
    });
    await editor.view("Conversations").locator(".pane-header").click();
    await conversation("Fix what the notes describe").waitFor();
    await conversation("Tidy the invoices").click();
    await editor.page.getByRole("tab", { name: "Gatehouse Calls" }).waitFor();
    const bar = calls.getByTestId("review-bar");
    await bar.getByText("3 calls: 2 allowed, 1 would be asked about").waitFor();
    await bar.getByText("hologram (1)").waitFor();
    await calls.getByTestId("call-detail").getByText("would be asked about").waitFor();
    assert.equal(await calls.getByText("nothing is enforced").count(), 0);

    await conversation("Fix what the notes describe").click();
    await bar.waitFor({ state: "hidden" });
    await calls.getByText("Dispatched by Claude Code").waitFor();
    assert.equal(await calls.getByText("Tidy the invoices").count(), 0);
  });

  it("has its last conversation reviewed by one command", async () => {
    const transcript = claudeTranscript(editor.folder, "latest", "Sort the receipts", []);
    writeFiles(editor.home, {
      [`.claude/projects/${editor.folder.replace(/[^a-z\d]/gi, "-")}/latest.jsonl`]: transcript,
    });
    await editor.runCommand("Gatehouse: Review Last Conversation");
    await calls.getByTestId("review-bar").getByText("3 calls").waitFor();
    await calls.getByText("Sort the receipts").first().waitFor();
    await calls.getByRole("button", { name: "Back to this workspace" }).click();
  });

  it("has its hooks mended after the editor has moved, and its held call found by the next window", async () => {
    assert.match(install(), /Gatehouse held this call/);
    const written = settingsText();
    writeFiles(editor.folder, { ".claude/settings.json": written.replaceAll(/"'[^']+'/g, "\"'/gone/node'") });
    await editor.reload();
    await editor.page.locator(".notification-toast", { hasText: "The editor has moved" }).waitFor();
    assert.equal(settingsText(), written);
    await editor.statusBarItem.getByText("1 waiting for approval").waitFor();
  });

  it("is disconnected, which leaves its settings as they were", async () => {
    await editor.runCommand("Gatehouse: Disconnect Agent…", "Claude Code");
    await eventually(() => assert.equal(settingsText(), settings));
  });
});
