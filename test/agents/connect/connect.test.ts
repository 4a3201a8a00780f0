import assert from "node:assert/strict";
import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { connectAgent, disconnectAgent } from "../../../sandbox/agents/connect/connect.js";
import { connectedAgents } from "../../../sandbox/agents/connect/connected.js";
import { AGENTS, HOOK_FILES } from "../../../sandbox/agents/names.js";
import { stateHome } from "../../../sandbox/util/state-home.js";
import { tempFolder, writeFiles } from "../../support/temp-folder.js";
import { LAUNCH, contentsOf, useEmptyHome } from "./support.js";

const CLAUDE = HOOK_FILES.claude;
const USERS_HOOK = '{ "matcher": "Edit", "hooks": [{ "type": "command", "command": "make tidy" }] }';
const SETTINGS = `{\n  "model": "small",\n  "hooks": {\n    "PreToolUse": [\n      ${USERS_HOOK}\n    ]\n  }\n}\n`;

const FILES = {
  "the user's own hooks": SETTINGS,
  "a BOM, CRLF and tabs": `\uFEFF${SETTINGS.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`,
  comments: '// ours\n{\n    "model": "small" // cheap\n    /* "theme": "dark" */\n}\n// end',
  "trailing commas": `{\n  "hooks": {\n    "PreToolUse": [${USERS_HOOK},],\n  },\n}\n`,
  "one line": '{"model":"small","env":{"A":"1"}}',
  "an object with no line end": "{}",
};
/** What is left of these looks like something that `connect` made. */
const BARE_FILES = {
  nothing: "",
  "only a comment": "// later",
  "an empty object": "{}\n",
  "empty lists": '{\n  "version": 1,\n  "hooks": {\n    "PreToolUse": [ ],\n    "preToolUse": [\n    ]\n  }\n}\n',
};

const connect = (project, agent = "claude", options = {}) =>
  connectAgent(project, agent, { launch: LAUNCH, ...options });
const textIn = (project, agent = "claude") => readFileSync(join(project, HOOK_FILES[agent]), "utf8");
const edit = (project, from, to) => writeFiles(project, { [CLAUDE]: textIn(project).replace(from, to) });
const wipeState = () => rmSync(stateHome(), { recursive: true });

describe("connecting an agent", () => {
  useEmptyHome();

  for (const [agent, events, entryOf, timeout] of [
    ["claude", "PreToolUse UserPromptSubmit PostToolUse PostToolUseFailure", (item) => item.hooks[0], { timeout: 60 }],
    ["codex", "PreToolUse UserPromptSubmit PostToolUse", (item) => item.hooks[0], { timeout: 60 }],
    ["copilot", "preToolUse userPromptSubmitted postToolUse postToolUseFailure", (item) => item, { timeoutSec: 60 }],
    ["gemini", "BeforeTool BeforeAgent AfterTool", (item) => item.hooks[0], { timeout: 60_000 }],
    ["vscode", "PreToolUse UserPromptSubmit PostToolUse", (item) => item, { timeout: 60 }],
  ] as const)
    it(`hooks every tool of ${agent}, in its own words`, () => {
      const project = tempFolder();
      assert.equal(connect(project, agent).change, "created");
      const { hooks } = JSON.parse(textIn(project, agent));
      assert.equal(Object.keys(hooks).join(" "), events);
      for (const [event, [item]] of Object.entries(hooks)) {
        const entry = entryOf(item);
        assert.equal(item.matcher, undefined);
        assert.deepEqual(entry, { ...entry, type: "command", ...timeout });
        assert.ok(
          (entry.command ?? entry.bash).startsWith(`'${LAUNCH.node}' '${LAUNCH.script}' hook ${agent} ${event}`),
        );
      }
    });

  for (const [what, text] of Object.entries({ ...FILES, ...BARE_FILES }))
    it(`changes a file with ${what} once, and gives it back byte for byte`, () => {
      for (const agent of AGENTS) {
        const project = tempFolder({ [HOOK_FILES[agent]]: text });
        assert.equal(connect(project, agent).change, "added");
        const connected = textIn(project, agent);
        assert.equal(connect(project, agent).change, "none");
        assert.equal(connect(project, agent, { mode: "audit-only" }).change, "updated");
        assert.equal(connect(project, agent).change, "updated");
        assert.equal(textIn(project, agent), connected);
        assert.equal(disconnectAgent(project, agent).change, "removed");
        assert.equal(textIn(project, agent), text);
      }
    });

  it("puts its hooks after the user's, laid out as the file is", () => {
    const project = tempFolder({ [CLAUDE]: FILES["a BOM, CRLF and tabs"] });
    connect(project);
    const text = textIn(project);
    assert.deepEqual(JSON.parse(text.slice(1)).hooks.PreToolUse[0], JSON.parse(USERS_HOOK));
    assert.match(text, /^\uFEFF\{\r\n\t"model"[^]*\r\n\t\t"PostToolUse": \[\r\n\t\t\t\{\r\n/);
    assert.doesNotMatch(text, /[^\r]\n|\n\t* /);
  });

  it("removes the files and folders that it made, a shared folder last, and no folder that was there", () => {
    const project = tempFolder();
    mkdirSync(join(project, ".codex"));
    for (const agent of AGENTS) connect(project, agent);
    for (const agent of AGENTS) assert.equal(disconnectAgent(project, agent).change, "deleted");
    assert.deepEqual(contentsOf(project), { ".codex": null });
    assert.equal(disconnectAgent(project, "claude").change, "none");
  });

  it("keeps the settings, hooks and comments that were added since", () => {
    const project = tempFolder();
    connect(project);
    edit(project, "{", '{\n  // mine\n  "model": "large",');
    edit(project, '"hooks": [', '"hooks": [{ "type": "command", "command": "make tidy" },');
    disconnectAgent(project, "claude");
    assert.match(textIn(project), /\/\/ mine/);
    assert.deepEqual(parse(textIn(project)), {
      model: "large",
      hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "make tidy" }] }] },
    });
  });

  it("leaves a hook that the user wrote around gatehouse hook", () => {
    const text = SETTINGS.replace("make tidy", "gatehouse hook claude PreToolUse | tee hook.log");
    const project = tempFolder({ [CLAUDE]: text });
    connect(project);
    disconnectAgent(project, "claude");
    assert.equal(textIn(project), text);
  });

  it("keeps one entry where a merge left two", () => {
    const project = tempFolder();
    connect(project);
    const settings = JSON.parse(textIn(project));
    const twice = { hooks: { ...settings.hooks, PreToolUse: Array(2).fill(settings.hooks.PreToolUse[0]) } };
    writeFiles(project, { [CLAUDE]: JSON.stringify(twice) });
    connect(project);
    assert.deepEqual(JSON.parse(textIn(project)), settings);
  });

  it("keeps a link, and its file's mode", () => {
    const project = tempFolder({ "dotfiles/claude.json": SETTINGS });
    const target = join(project, "dotfiles/claude.json");
    chmodSync(target, 0o640);
    mkdirSync(join(project, ".claude"));
    symlinkSync(target, join(project, CLAUDE));
    connect(project);
    assert.match(readFileSync(target, "utf8"), /hook claude PreToolUse/);
    disconnectAgent(project, "claude");
    assert.ok(lstatSync(join(project, CLAUDE)).isSymbolicLink());
    assert.deepEqual([readFileSync(target, "utf8"), statSync(target).mode & 0o777], [SETTINGS, 0o640]);
  });

  it("gives everything back after the state folder was wiped", () => {
    for (const agent of AGENTS)
      for (const text of [undefined, ...(agent === "copilot" ? [FILES.comments] : Object.values(FILES))]) {
        const project = tempFolder(text === undefined ? {} : { [HOOK_FILES[agent]]: text });
        const before = contentsOf(project);
        connect(project, agent);
        wipeState();
        disconnectAgent(project, agent);
        assert.deepEqual(contentsOf(project), before);
      }
  });

  it("works when the state folder cannot be made", () => {
    writeFileSync(join(homedir(), ".local"), "");
    const project = tempFolder();
    assert.equal(connect(project).change, "created");
    disconnectAgent(project, "claude");
    assert.deepEqual(contentsOf(project), {});
  });

  for (const [text, error] of [
    ['{\n  "model": "small"\n  "theme": "dark"\n}', /settings\.json:3:3: This is not JSON: comma expected/],
    ["[]", /:1:1: The settings have to be an object/],
    ['{"hooks": []}', /:1:11: "hooks" has to be an object/],
    ['{"hooks": {"PostToolUse": {}}}', /:1:27: "PostToolUse" has to be a list/],
  ])
    it(`leaves ${JSON.stringify(text)} alone, and says where it is wrong`, () => {
      const project = tempFolder({ [CLAUDE]: text });
      assert.throws(() => connect(project), error);
      assert.throws(() => disconnectAgent(project, "claude"), error);
      assert.deepEqual(connectedAgents(project), []);
      assert.equal(textIn(project), text);
    });

  it("says so when a file stands where the folder belongs", () => {
    assert.throws(
      () => connect(tempFolder({ ".codex": "" }), "codex"),
      /cannot be changed: a part of its path is a file/,
    );
  });

  it("lists the connected agents, and finds one stale until it is connected again", () => {
    const installs = tempFolder({ "1.0/gatehouse.cjs": "", "1.1/gatehouse.cjs": "" });
    const from = (version) => ({ node: process.execPath, script: join(installs, version, "gatehouse.cjs") });
    const project = tempFolder();
    const listed = () => connectedAgents(project).map(({ agent, mode, isStale }) => [agent, mode, isStale].join(" "));
    connect(project, "codex", { launch: from("1.0") });
    connect(project, "vscode", { launch: from("1.0"), mode: "audit-only" });
    assert.deepEqual(listed(), ["codex enforce false", "vscode audit-only false"]);
    rmSync(join(installs, "1.0"), { recursive: true });
    connect(project, "codex", { launch: from("1.1") });
    assert.deepEqual(listed(), ["codex enforce false", "vscode audit-only true"]);
  });

  it("rewrites the hooks that a teammate on Windows committed", () => {
    const [shared, own] = [tempFolder(), tempFolder()];
    const launch = { node: String.raw`C:\Program Files\nodejs\node.exe`, script: String.raw`C:\g\gatehouse.cjs` };
    connect(shared, "claude", { launch, platform: "win32" });
    assert.match(textIn(shared), /"shell": "powershell"/);
    connect(shared);
    connect(own);
    assert.equal(textIn(shared), textIn(own));
  });
});
