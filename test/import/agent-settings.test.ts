import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { parse } from "yaml";
import { fixtureEntry, tool } from "../mcp/workspace.js";
import { gatehouse } from "../support/command.js";
import { type Files, tempFolder } from "../support/temp-folder.js";
import { read } from "./read-servers.js";
import { atHome, runImport } from "./run-import.js";

const SECRET = "p4Rv81mQQzs07cXe";
/** It finds its tools only if it is started in the project. */
const server = fixtureEntry("own");
const json = (name: string) => JSON.stringify({ mcpServers: { [name]: server } });
const toml = (name: string) => stringify({ mcp_servers: { [name]: server } });
const project = (files: Files = {}) =>
  tempFolder({ "own.json": JSON.stringify({ tools: [tool("stock")] }), ".git/HEAD": "", ...files });
const configIn = (cwd: string) => parse(readFileSync(join(cwd, "gatehouse.yaml"), "utf8"));

describe("an agent's list of servers", () => {
  it("is read from Codex's TOML as it is saved, with no secret, and with a note of what is left out", async () => {
    const text = `\uFEFF# Mine.
      model = "any"
      [mcp_servers.till]
      command = "sh"
      args = ['-c', 'n=1; till \${n}', "--api-key", "${SECRET}",]
      cwd = "tools"
      env = { TILL_TOKEN = "${SECRET}", REGION = "north" }
      env_vars = ["LANG"]
      startup_timeout_sec = 20
      tool_timeout_sec = 90.5
      disabled_tools = ["refund"]
      [mcp_servers."head office"]
      url = "https://office.example/mcp"
      bearer_token_env_var = "OFFICE_TOKEN"
      http_headers = { X-Api-Key = "${SECRET}", X-Shop = "7" }
      env_http_headers = { X-Clerk = "CLERK" }
      [mcp_servers.off]
      command = "off"
      enabled = false
      [mcp_servers.odd]
      url = "https://odd.example"
      bearer_token_env_var = "not a name"
    `.replaceAll("\n", "\r\n");
    const { entries, notes } = await read(".codex/config.toml", text);
    assert.deepEqual(entries, {
      till: {
        command: "sh",
        args: ["-c", "n=1; till $${n}", "--api-key", "${env:TILL_API_KEY}"],
        cwd: "tools",
        env: { TILL_TOKEN: "${env:TILL_TOKEN}", REGION: "north" },
        timeoutSeconds: 90.5,
      },
      "head office": {
        url: "https://office.example/mcp",
        headers: {
          "X-Api-Key": "${env:HEAD_OFFICE_X_API_KEY}",
          "X-Shop": "7",
          "X-Clerk": "${env:CLERK}",
          Authorization: "Bearer ${env:OFFICE_TOKEN}",
        },
      },
    });
    assert.deepEqual(
      notes.filter((note) => note.startsWith("Left out")),
      [
        'Left out these settings of "till": startup_timeout_sec.',
        'Left out "off": it is disabled.',
        'Left out "odd": "bearer_token_env_var" has another form than expected.',
      ],
    );
  });

  it("has a mistake in its TOML placed, and not quoted", async () => {
    await assert.rejects(read("config.toml", `[mcp_servers.till]\ntoken = ${SECRET}\n`), ({ message }) => {
      assert.match(message, /config\.toml:2:9: This is not TOML: [^\n]+$/);
      return !message.includes(SECRET);
    });
  });

  it("keeps Gemini's httpUrl and bare variables, and takes no part of a password for one", async () => {
    const headers = { Authorization: "Bearer $OFFICE_TOKEN", "X-Password": `${SECRET}$A` };
    const mcpServers = { office: { httpUrl: "https://office.example/mcp", headers } };
    assert.deepEqual((await read(".gemini/settings.json", JSON.stringify({ mcpServers }))).entries.office, {
      url: "https://office.example/mcp",
      headers: { Authorization: "Bearer ${OFFICE_TOKEN}", "X-Password": "${env:OFFICE_X_PASSWORD}" },
    });
  });
});

describe("gatehouse import with no file named", () => {
  function assertImports(cwd: string, options: object, file: string, names = ["till"]) {
    const { stdout, stderr } = runImport(cwd, options);
    assert.ok(stdout.startsWith(`Read the servers in ${file}.\n`), stdout + stderr);
    assert.deepEqual(Object.keys(configIn(cwd).servers), names);
    assert.ok(configIn(cwd).tools?.stock, stdout);
    return stdout;
  }

  for (const name of [".codex/config.toml", ".gemini/settings.json", ".github/mcp.json"])
    it(`takes the project's ${name} before the user's, and passes over settings with no server`, () => {
      const empty = { ".codex/config.toml": "", ".gemini/settings.json": '{ "hooks": {} }' };
      const cwd = project({ ...empty, [name]: name.endsWith(".toml") ? toml("till") : json("till") });
      assertImports(cwd, { home: tempFolder({ ".claude.json": json("other") }) }, join(name));
    });

  it("names the project's other lists, and is not stopped by an editor's broken settings", () => {
    const cwd = project({ ".mcp.json": json("till"), ".roo/mcp.json": json("other"), ".vscode/settings.json": "{" });
    const stdout = assertImports(cwd, {}, ".mcp.json");
    assert.match(stdout, /Left out the servers in \.roo.mcp\.json/);
    assert.match(stdout, /Passed over .*settings\.json/);
  });

  it("takes the project's file from a folder below it", () => {
    const cwd = project({ ".mcp.json": json("till") });
    mkdirSync(join(cwd, "src"));
    runImport(join(cwd, "src"), { home: tempFolder({ ".claude.json": json("other") }) });
    assert.deepEqual(Object.keys(configIn(cwd).servers), ["till"]);
  });

  for (const [variable, usual, moved, text] of [
    ["CLAUDE_CONFIG_DIR", ".claude.json", ".claude.json", json("till")],
    ["CODEX_HOME", ".codex/config.toml", "config.toml", toml("till")],
    ["COPILOT_HOME", ".copilot/mcp-config.json", "mcp-config.json", json("till")],
    ["GEMINI_CLI_HOME", ".gemini/settings.json", ".gemini/settings.json", json("till")],
  ])
    it(`falls back to ~/${usual} or to ${variable}, and starts the server in the project`, () => {
      const [home, elsewhere] = [tempFolder({ [usual]: text }), tempFolder({ [moved]: text })];
      assertImports(project(), { home }, join(home, usual));
      assertImports(project(), { home, env: { [variable]: elsewhere } }, join(elsewhere, moved));
    });

  it("takes what Claude Code has for this project, and for no other", () => {
    const cwd = project();
    const projects = {
      [tempFolder()]: { mcpServers: { other: server } },
      [cwd]: { mcpServers: { till: server }, disabledMcpServers: ["off"] },
    };
    const home = tempFolder({ ".claude.json": JSON.stringify({ mcpServers: { off: server }, projects }) });
    assert.match(assertImports(cwd, { home }, join(home, ".claude.json")), /"off": it is disabled/);
  });

  it("lists the files of several agents, until one of them is connected", () => {
    const cwd = project();
    const home = tempFolder({
      ".claude.json": json("other"),
      ".codex/config.toml": toml("till"),
      ".gemini/settings.json": "{",
    });
    const { status, stderr } = runImport(cwd, { home });
    assert.equal(status, 2);
    assert.match(stderr, /Name the file to import: .*\.claude\.json \(Claude Code\) or .*config\.toml \(Codex\)/);
    assert.ok(!existsSync(join(cwd, "gatehouse.yaml")));

    gatehouse(["connect", "codex"], { cwd, env: atHome(home) });
    const stdout = assertImports(cwd, { home }, join(home, ".codex/config.toml"));
    assert.match(stdout, /Passed over .*settings\.json:1:2: This is not JSON/);
  });

  it("says where it looked when there is no server", () => {
    const { status, stderr } = runImport(project());
    assert.equal(status, 2);
    assert.match(stderr, /no server in .*\.codex\/config\.toml.* Name the file to import/);
  });
});
