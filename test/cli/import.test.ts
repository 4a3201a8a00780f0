import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { runImport } from "../import/run-import.js";
import { codesOf, overStdio, textOf } from "../mcp/clients.js";
import { FIXTURE_SERVER, fixtureEntry, tool } from "../mcp/workspace.js";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const SECRET = "wq7Zk29xTTmv0b8L";
const wipe = tool("wipe", {}, { inputSchema: { type: "object" } });
const send = tool(
  "send",
  {},
  { inputSchema: { type: "object", properties: { to: { type: "string" } }, required: ["to"] } },
);
const mcpServers = (servers) => JSON.stringify({ mcpServers: servers });

function imported(files, { args = [], env } = {}) {
  const offer = JSON.stringify({ tools: [send, wipe] });
  const cwd = tempFolder({ "own.json": offer, "twin.json": offer, ...files });
  const text = () => readFileSync(join(cwd, "gatehouse.yaml"), "utf8");
  return { ...runImport(cwd, { args, env }), cwd, text, config: () => parse(text()) };
}

describe("gatehouse import", () => {
  it("drafts a configuration that passes check, guards each text argument, and asks before an unguarded write", async () => {
    const { cwd, stdout } = imported({ ".mcp.json": mcpServers({ own: fixtureEntry("own") }) });
    assert.match(stdout, /Added to gatehouse\.yaml: own\.\nDrafted a binding for: send, wipe\./);
    assert.match(stdout, /A person is asked before each call to: wipe\./);
    assert.match(gatehouse(["check"], { cwd }).stdout, /0 errors, 0 warnings/);

    const client = await overStdio({ cwd }, ["--user-said", "Write to kim@example.com"]);
    assert.match(textOf(await client.call("send", { to: "kim@example.com" })), /kim@/);
    assert.deepEqual(codesOf(await client.call("send", { to: "lee@example.org" })), [
      "missing_origin",
      "approval_required",
    ]);
    assert.equal((await client.call("wipe")).error.data.authorizationDenial.classification, "approval_required");
  });

  it("reads VS Code's file as people write it, names an unset input, and finishes on a second run", () => {
    const { cwd, stdout, config } = imported({
      ".vscode/mcp.json": `\uFEFF{\r
        // Mine.\r
        "inputs": [{ "id": "api-key", "type": "promptString" }],\r
        "servers": { "own": {\r
          "type": "stdio", "cwd": null, /* local */ "command": ${JSON.stringify(process.execPath)},\r
          "args": [${JSON.stringify(FIXTURE_SERVER)}, "\${workspaceFolder}/own",],\r
          "env": { "KEY": "\${input:api-key}", "PORT": 8080, "UNSET": null },\r
        }, },\r
      }`,
    });
    assert.match(stdout, /Set API_KEY in the environment: it stands for \$\{input:api-key\}/);
    assert.deepEqual(config().servers.own.env, { KEY: "${env:API_KEY}", PORT: "8080", UNSET: null });
    assert.equal(config().tools, undefined);
    runImport(cwd, { env: { API_KEY: SECRET } });
    assert.deepEqual(Object.keys(config().tools), ["send", "wipe"]);
  });

  it("copies no secret, wherever the file has it", () => {
    const { stdout, text, config } = imported({
      "mcp.json": mcpServers({
        own: { ...fixtureEntry("own"), env: { SERVICE_TOKEN: SECRET, REGION: "eu-west-1" } },
        flags: {
          command: "./absent",
          args: [
            "--api-key",
            SECRET,
            `--token=${SECRET}`,
            `postgres://me:${SECRET}@db/app`,
            `Authorization: Bearer ${SECRET}`,
            `Authorization:Bearer ${SECRET}`,
          ],
        },
        remote: { url: `\${env:UNSET_BASE}/mcp?api_key=${SECRET}`, headers: { Authorization: `Bearer ${SECRET}` } },
      }),
    });
    assert.ok(!(stdout + text()).includes(SECRET), text());
    assert.deepEqual(config().servers.own.env, { SERVICE_TOKEN: "${env:SERVICE_TOKEN}", REGION: "eu-west-1" });
    assert.equal(config().servers.remote.headers.Authorization, "Bearer ${env:REMOTE_AUTHORIZATION}");
    assert.deepEqual(Object.keys(config().tools), ["send", "wipe"]);
  });

  it("gives a prefix to a server whose tool names are taken", () => {
    const { config } = imported({ "mcp.json": mcpServers({ own: fixtureEntry("own"), twin: fixtureEntry("twin") }) });
    assert.deepEqual(Object.keys(config().tools), ["send", "wipe", "twin_send", "twin_wipe"]);
  });

  it("keeps what the configuration has, and changes nothing the second time", () => {
    const before = '# Mine.\nversion: 1\ntools:\n  send: { target: "mail:{to}" } # Reviewed.\n';
    const { cwd, text, config } = imported({
      "gatehouse.yaml": before,
      "mcp.json": mcpServers({ own: fixtureEntry("own") }),
    });
    const first = text();
    for (const line of before.split("\n")) assert.ok(first.includes(line), line);
    assert.deepEqual(Object.keys(config().tools), ["send", "wipe"]);
    assert.match(runImport(cwd).stdout, /no new server/);
    assert.equal(text(), first);
  });

  it("leaves out what it cannot or must not start, and says why", () => {
    const servers = {
      gate: { command: "npx", args: ["mcp-gatehouse", "serve"] },
      off: { ...fixtureEntry("own"), disabled: true },
      odd: { command: "node", args: "server.js" },
      empty: {},
      own: fixtureEntry("own"),
    };
    const { stdout, stderr, config } = imported({ "mcp.json": mcpServers(servers) });
    for (const why of [
      /"gate": it is Gatehouse/,
      /"off": it is disabled/,
      /"odd": "args"/,
      /"empty": it has no command/,
    ])
      assert.match(stdout + stderr, why);
    assert.deepEqual(Object.keys(config().servers), ["own"]);
  });

  it("places a syntax error, and writes nothing", () => {
    const { status, stderr, text } = imported({ "a.json": '{\n  "servers": { "a" {} }\n}' }, { args: ["a.json"] });
    assert.equal(status, 2);
    assert.match(stderr, /a\.json:2:20.*colon expected/);
    assert.throws(text, { code: "ENOENT" });
  });
});
