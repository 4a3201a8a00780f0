import assert from "node:assert/strict";
import { readFileSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agentConversations } from "../../sandbox/editor/agent-conversations.js";
import { AgentLogs } from "../../sandbox/editor/agent-logs.js";
import { HookedProject } from "../agents/hooked.js";
import { claudeTranscript } from "../extension/claude-transcript.js";
import { writeFiles } from "../support/temp-folder.js";

describe("the logs of a project's agents", () => {
  const project = new HookedProject();
  const { env } = process;
  const seen: string[] = [];
  const follow = (setAside = []) => new AgentLogs(project.folder, ({ tool }) => seen.push(tool), setAside);
  const look = (logs: AgentLogs) => logs.look().then(() => seen.splice(0));

  before(() => {
    const homes = {
      XDG_STATE_HOME: ".local/state",
      CLAUDE_CONFIG_DIR: ".claude",
      CODEX_HOME: ".codex",
      COPILOT_HOME: ".copilot",
      GEMINI_CLI_HOME: "",
    };
    process.env = Object.fromEntries(Object.entries(homes).map(([name, folder]) => [name, join(project.home, folder)]));
  });
  after(() => {
    process.env = env;
    return project.end();
  });

  it("are found though they appear later, and each line is given once", async () => {
    const logs = follow();
    assert.deepEqual(await look(logs), []);
    await project.say("Find the invoices");
    await project.call("Glob", { pattern: "*.pdf" });
    assert.deepEqual(await look(logs), ["Glob"]);
    assert.deepEqual(await look(logs), []);
  });

  it("stay set aside in a later run, until the conversation goes on and comes back whole", async () => {
    const first = follow();
    await look(first);
    const later = follow(await first.setAside(new Set()));
    assert.deepEqual([await look(first), await look(later)], [[], []]);
    await project.call("Grep", { pattern: "total" });
    assert.deepEqual(await look(later), ["Glob", "Grep"]);
  });

  it("have their calls given again as unverified once a line is edited", async () => {
    const marks = new Map();
    let log;
    const logs = new AgentLogs(project.folder, ({ id }, { unverified }, file) => {
      marks.set(id, unverified);
      log = file;
    });
    await logs.look();
    assert.deepEqual([...marks.values()], [undefined, undefined]);
    const text = readFileSync(log, "utf8");
    writeFileSync(log, text.replace(/"event_id":"./, '"event_id":"!'));
    await logs.look();
    writeFileSync(log, text);
    assert.deepEqual([...marks.values()], [true, true]);
  });

  it("are only listed once they are old, each with its transcript as one conversation", async () => {
    const logs = join(project.state, "logs");
    for (const name of readdirSync(logs)) utimesSync(join(logs, name), 1e9, 1e9);
    assert.deepEqual(await look(follow()), []);

    writeFiles(join(project.home, ".claude/projects", project.folder.replace(/[^a-z\d]/gi, "-")), {
      "one.jsonl": claudeTranscript(project.folder, "one", "Find the invoices"),
      "two.jsonl": claudeTranscript(project.folder, "two", "Tidy up"),
    });
    const listed = await agentConversations(project.folder, 10);
    assert.deepEqual(
      listed.map(({ title, agent, hooked, transcript }) => [title, agent, Boolean(hooked), Boolean(transcript)]),
      [
        ["Tidy up", "Claude Code", false, true],
        ["Find the invoices", "Claude Code", true, true],
      ],
    );
  });
});
