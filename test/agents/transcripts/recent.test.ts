import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { recentTranscripts } from "../../../sandbox/agents/transcripts/recent.js";
import { tempFolder } from "../../support/temp-folder.js";
import { claudeLine, codexHead, codexText, jsonLines } from "./reading.js";

const HOMES = { CLAUDE_CONFIG_DIR: "claude", CODEX_HOME: "codex", COPILOT_HOME: "copilot", GEMINI_CLI_HOME: "" };

describe("a project's recent transcripts", () => {
  const before = { ...process.env };
  afterEach(() => {
    for (const name of Object.keys(HOMES))
      if (name in before) process.env[name] = before[name];
      else delete process.env[name];
  });

  /** The later a file is given, the newer it is. */
  function homeWith(files) {
    const home = tempFolder(files);
    for (const [name, folder] of Object.entries(HOMES)) process.env[name] = join(home, folder);
    Object.keys(files).forEach((name, index) => utimesSync(join(home, name), index + 1, index + 1));
    return home;
  }

  it("are those of each agent that ran in it or below it, newest first", async () => {
    const project = tempFolder();
    const claude = `claude/projects/${project.replace(/[^a-z\d]/gi, "-")}`;
    const said = (text, cwd, more) => jsonLines([claudeLine("user", text, { cwd, ...more })]);
    const rollout = (text, head) => jsonLines([codexHead(head), codexText("<user_instructions>a"), codexText(text)]);
    const chat = (content) => JSON.stringify({ sessionId: "g", messages: [{ type: "user", content }] });
    const home = homeWith({
      [`${claude}/a.jsonl`]: said("/clear", project) + said("In\nClaude", project),
      [`${claude}-src/b.jsonl`]: said("Below", join(project, "src")),
      [`${claude}-src/c.jsonl`]: said("Beside", `${project}-src`),
      [`${claude}/agent-d.jsonl`]: said("Subagent", project, { isSidechain: true, agentId: "d" }),
      [`${claude}/broken.jsonl`]: "\0\0",
      [`${claude}/empty.jsonl`]: said("Note", project, { isMeta: true }),
      "codex/sessions/2030/01/01/rollout-a.jsonl": rollout("In Codex", { cwd: project }),
      "codex/sessions/2030/01/01/rollout-b.jsonl": rollout("Elsewhere", {}),
      "codex/sessions/2030/01/01/rollout-c.jsonl": rollout("Review", { cwd: project, source: { subagent: "review" } }),
      [`.gemini/tmp/${createHash("sha256").update(project).digest("hex")}/chats/session-a.json`]:
        chat("In older Gemini"),
      ".gemini/tmp/shop/.project_root": project,
      ".gemini/tmp/shop/chats/session-b.json": chat("In Gemini"),
      ".gemini/tmp/shop/chats/session-b.jsonl": chat("In Gemini"),
      "copilot/session-state/none/plan.md": "",
      "copilot/session-state/p/events.jsonl": jsonLines([
        { type: "session.start", data: { sessionId: "p", context: { cwd: project } } },
        { type: "user.message", data: { content: "In Copilot" } },
      ]),
    });
    assert.deepEqual(
      (await recentTranscripts(project, 20)).map(({ title }) => title),
      ["In Copilot", "In Gemini", "In older Gemini", "In Codex", "Below", "In Claude"],
    );
    const file = join(home, "copilot/session-state/p/events.jsonl");
    assert.deepEqual(await recentTranscripts(project, 1), [
      { file, format: "copilot", id: "p", modifiedAt: 15_000, title: "In Copilot" },
    ]);
  });

  it("are none when no agent has run", async () => {
    homeWith({});
    assert.deepEqual(await recentTranscripts(tempFolder(), 5), []);
  });
});
