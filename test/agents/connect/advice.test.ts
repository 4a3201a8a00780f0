import assert from "node:assert/strict";
import { homedir } from "node:os";
import { connectAgent } from "../../../sandbox/agents/connect/connect.js";
import { tempFolder, writeFiles } from "../../support/temp-folder.js";
import { LAUNCH, useEmptyHome } from "./support.js";

/** The last step is always to restart. */
const stepsFor = (agent, files = {}) => connectAgent(tempFolder(files), agent, { launch: LAUNCH }).todo.slice(0, -1);
const notesFor = (project, launch = LAUNCH) => connectAgent(project, "claude", { launch }).notes.join("\n");

describe("the advice after connecting", () => {
  useEmptyHome();

  for (const [agent, file, text, step] of [
    ["claude", ".claude/settings.local.json", '{"disableAllHooks": true}', /disableAllHooks in .*local\.json/],
    ["codex", ".codex/config.toml", "[features]\r\nhooks = false # slow\r\n", /features\.hooks in .*config\.toml/],
    ["copilot", ".claude/settings.json", '{"disableAllHooks": true}', /disableAllHooks in .*claude.settings\.json/],
    ["gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', /hooksConfig\.enabled/],
    ["gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["gatehouse"]}}', /hooksConfig\.disabled/],
    ["vscode", ".vscode/settings.json", '{"chat.useHooks": false, /* later */}', /chat\.useHooks/],
    ["claude", ".claude/settings.json", "{\n  // one\n  // two\n}", /comment at .*json:2, and those after it\./],
    ["codex", ".codex/hooks.json", "\uFEFF{}", /byte order mark at .*json:1\. Until then Codex cannot read/],
    ["gemini", ".gemini/settings.json", '{\n  "a": [\n    1,\n  ]\n}', /trailing comma at .*json:3\./],
  ] as const)
    it(`names what keeps ${agent} from running the hooks, in ${JSON.stringify(text)}`, () => {
      const steps = stepsFor(agent, { [file]: text });
      assert.equal(steps.length, 1);
      assert.match(steps[0], step);
    });

  it("raises no alarm over what the agent can read, or a setting of another table", () => {
    assert.deepEqual(stepsFor("claude", { ".claude/settings.json": '\uFEFF{"url": "https://example.com/,]"}' }), []);
    assert.deepEqual(stepsFor("gemini", { ".gemini/settings.json": "{} // mine" }), []);
    assert.deepEqual(stepsFor("codex", { ".codex/config.toml": "[features]\n[other]\nhooks = false\n" }), []);
  });

  it("names a setting in the home folder, unless the project overrides it", () => {
    writeFiles(homedir(), { ".claude/settings.json": '{"disableAllHooks": true}' });
    assert.ok(stepsFor("claude")[0].includes(homedir()));
    assert.deepEqual(stepsFor("claude", { ".claude/settings.json": '{"disableAllHooks": false}' }), []);
  });

  it("says when an agent runs two files whose modes differ", () => {
    const project = tempFolder();
    connectAgent(project, "gemini", { launch: LAUNCH, mode: "audit-only" });
    assert.doesNotMatch(notesFor(project), /Both files/);
    connectAgent(project, "copilot", { launch: LAUNCH, mode: "audit-only" });
    assert.match(notesFor(project), /gatehouse\.json is audit-only\. Both files run in Copilot CLI,/);
  });

  it("warns of npx's cache, the home folder and a missing configuration, each only where it applies", () => {
    const script = "/home/ann/.npm/_npx/1f2e/node_modules/gatehouse/dist/gatehouse.cjs";
    assert.match(notesFor(tempFolder(), { ...LAUNCH, script }), /gatehouse import[^]*cache of npx/);
    assert.match(notesFor(homedir()), /in every project/);
    assert.doesNotMatch(notesFor(tempFolder({ "gatehouse.yaml": "" })), /npx|every project|gatehouse import/);
  });
});
