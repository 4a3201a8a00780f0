import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { read } from "./read-servers.js";

const till = { command: "till", args: ["-v"] };
const one = (server) => ({ mcpServers: { till: server } });
const entryIn = async (file, content, options?) => (await read(file, content, options)).entries.till;
const URL = "https://till.example/mcp";

describe("a client's list of servers", () => {
  for (const [file, content] of [
    [".mcp.json", { $schema: "any", till }],
    [".vscode/settings.json", { "editor.tabSize": 2, mcp: { servers: { till } } }],
    [".vscode/settings.json", { "mcp.servers": { till } }],
    ["shop.code-workspace", { folders: [{ path: "." }], settings: { mcp: { servers: { till } } } }],
    [".roo/mcp.json", one({ ...till, alwaysAllow: [], disabled: false })],
    ["~/any/cline_mcp_settings.json", one({ transport: { type: "stdio", ...till } })],
    ["~/Library/Application Support/Claude/claude_desktop_config.json", one(till)],
    ["~/.codeium/windsurf/mcp_config.json", one(till)],
    ["~/.copilot/mcp-config.json", one({ type: "local", ...till, tools: ["*"] })],
    [".zed/settings.json", { context_servers: { till } }],
    ["~/.config/zed/settings.json", { context_servers: { till: { command: { path: "till", args: ["-v"] } } } }],
    ["opencode.json", { mcp: { till: { type: "local", command: ["till", "-v"], enabled: true } } }],
    ["~/.config/opencode/opencode.jsonc", { mcp: { servers: { till: { command: ["till", "-v"] } } } }],
    [".cursor/mcp.json", one({ command: "till '-v'" })],
  ] as const)
    it(`is read from ${file}, with the keys ${Object.keys(content).join(", ")}`, async () => {
      const { entries, notes } = await read(file, content);
      assert.deepEqual({ entries, notes }, { entries: { till }, notes: [] });
    });

  it("is not found in a file that only happens to have a url", async () => {
    await assert.rejects(read("package.json", { name: "shop", bugs: { url: URL } }), /There is no server/);
  });

  it("has Claude Code's server for this project win over the user's, and names the others", async () => {
    const { entries, notes } = await read("~/.claude.json", (project) => ({
      ...one({ command: "old" }),
      projects: { [project]: one(till), "/elsewhere": one(till) },
    }));
    assert.deepEqual(entries, { till });
    assert.match(notes.join("\n"), /Left out one "till".*\nLeft out the servers of other projects: \/elsewhere\./);
  });

  it("is read from Claude Code's file, however long its history", async () => {
    assert.deepEqual(await entryIn("~/.claude.json", { ...one(till), history: "x".repeat(3_000_000) }), till);
  });

  it("names each setting that is left out, and none of their values", async () => {
    const { notes } = await read(".vscode/mcp.json", {
      sandbox: { network: {} },
      servers: {
        till: { ...till, dev: { watch: "*" }, colour: "red", headers: { A: "b" }, timeout: 5 },
        web: { url: URL, env: { A: "b" }, oauth: { clientId: "shop", tokenUrl: URL } },
        socket: { type: "ws", url: URL },
        pipe: { url: "unix:///till.sock" },
        "": till,
      },
    });
    assert.deepEqual(notes, [
      "Left out these settings of mcp.json: sandbox.",
      'Left out these settings of "till": dev, colour, headers, timeout.',
      'Left out these settings of "web": env.',
      'Left out these OAuth settings of "web": tokenUrl.',
      'Left out "socket": Gatehouse has no transport of type "ws".',
      'Left out "pipe": its url starts with neither http:// nor https://.',
      'Left out "": a name needs 1 to 190 characters.',
    ]);
  });

  it("has each client's transport and unit of time", async () => {
    const SSE = "https://till.example/sse";
    for (const [file, server, entry] of [
      [".gemini/settings.json", { url: SSE, timeout: 30_000 }, { type: "sse", url: SSE, timeoutSeconds: 30 }],
      [".gemini/settings.json", { httpUrl: SSE }, { url: SSE }],
      [".gemini/settings.json", { url: URL, type: "sse" }, { type: "sse", url: URL }],
      [".gemini/settings.json", { url: URL }, { url: URL }],
      ["cline_mcp_settings.json", { url: URL, timeout: 30 }, { type: "sse", url: URL, timeoutSeconds: 30 }],
      [".roo/mcp.json", { url: URL, type: "streamable-http" }, { url: URL }],
      ["mcp_config.json", { serverUrl: URL }, { url: URL }],
      [".mcp.json", { type: "http", url: URL, command: "", timeout: 60 }, { url: URL }],
    ])
      assert.deepEqual(await entryIn(file, one(server)), entry, file);
  });
});

describe("a client's variables", () => {
  const args = ["${env:A}", "${B}", "${C:-c}", "$D_D/x", "{env:E}", "${workspaceFolder}", "~/x", "${n%.*}"];
  const asText = args.map((arg) => arg.replace("${", () => "$${"));
  const filled = (changes) => Object.assign([...asText], changes);
  for (const [file, expected] of [
    [".vscode/mcp.json", filled({ 0: args[0], 5: args[5], 6: "${userHome}/x" })],
    [".mcp.json", filled({ 0: args[0], 1: args[1], 2: args[2], 5: args[5] })],
    [".roo/mcp.json", filled({ 0: args[0], 5: args[5] })],
    [".gemini/settings.json", filled({ 1: args[1], 2: args[2], 3: "${D_D}/x", 5: args[5] })],
    ["opencode.json", filled({ 0: args[0], 4: "${env:E}" })],
    ["claude_desktop_config.json", asText],
    [".zed/settings.json", asText],
  ])
    it(`are filled in ${file} as its client fills them`, async () => {
      assert.deepEqual((await entryIn(file, one({ command: "till", args }))).args, expected);
    });

  for (const file of ["~/.cursor/mcp.json", "~/.config/Code/User/mcp.json", "~/.config/Code/User/profiles/a1/mcp.json"])
    it(`mean the project in ${file}`, async () => {
      const server = { command: "~/bin/till", args: ["${workspaceFolder}/data"], envFile: ".env" };
      assert.deepEqual(await entryIn(file, one(server)), { ...server, command: "${userHome}/bin/till" });
    });

  it("have ~ as the home folder in cwd, and add to the path in VS Code", async () => {
    const { cwd, env } = await entryIn(".vscode/mcp.json", one({ ...till, cwd: "~", env: { PATH: "/opt/bin" } }));
    assert.deepEqual([cwd, env], ["${userHome}", { PATH: `\${env:PATH:-}${delimiter}/opt/bin` }]);
  });

  it("name the folders of a workspace", async () => {
    const folders = [{ path: "front" }, { path: "back", name: "API" }];
    const args = ["${workspaceFolder:API}", "${workspaceFolder}", "${workspaceFolderBasename}"];
    assert.deepEqual(
      await entryIn("a.code-workspace", { folders, settings: { "mcp.servers": { till: { ...till, args } } } }),
      {
        command: "till",
        args: ["${workspaceFolder}/back", "${workspaceFolder}/front", "front"],
        cwd: "front",
      },
    );
  });

  it("come from the environment where only the client could get them, and keep a default that is no password", async () => {
    const inputs = [
      { id: "region", default: "north" },
      { id: "pin", default: "hunter2hunter2", password: true },
    ];
    const args = ["${input:region}", "${input:pin}", "${config:till.home}", "${REGION}"];
    const { entries, notes } = await read(".vscode/mcp.json", { inputs, servers: { till: { ...till, args } } });
    assert.deepEqual(entries.till.args, ["${env:REGION:-north}", "${env:PIN}", "${env:TILL_HOME}", "$${REGION}"]);
    assert.match(notes.join("\n"), /Set PIN .*\nSet TILL_HOME .*\n\$\{REGION\} stays as text, since VS Code/);
    const headers = { "X-Key": "{file:~/.secrets/till-key}" };
    assert.deepEqual((await entryIn("opencode.json", { mcp: { till: { url: URL, headers } } })).headers, {
      "X-Key": "${env:TILL_KEY}",
    });
  });
});

describe("what a client forbids", () => {
  const container = { customizations: { vscode: { mcp: { servers: { till, web: { url: URL } } } } } };
  const both = { mcpServers: { till, web: { url: URL } } };
  for (const [file, content, others] of [
    [".vscode/mcp.json", { servers: { till: { ...till, sandboxEnabled: true }, web: { url: URL } } }],
    [".devcontainer/devcontainer.json", container],
    [".gemini/settings.json", { ...both, tools: { sandbox: "docker" } }],
    [".gemini/settings.json", both, { "~/.gemini/settings.json": { tools: { sandbox: true } } }],
    ["~/.copilot/mcp-config.json", both, { "~/.copilot/settings.json": { sandbox: { enabled: true } } }],
    ["config.toml", `[mcp_servers]\ntill = { command = "till", environment_id = "far" }\nweb = { url = "${URL}" }`],
  ] as const)
    it(`keeps a server in ${file} from running outside its sandbox${others ? ", set at home" : ""}`, async () => {
      const { entries, notes } = await read(file, content, { others });
      assert.deepEqual(Object.keys(entries), ["web"]);
      assert.match(notes[0], /^Left out "till": .* runs it in a sandbox/);
    });

  it("lets a dev container's server run inside that container", async () => {
    assert.deepEqual(
      await entryIn(".devcontainer/a/devcontainer.json", container, { env: { CODESPACES: "true" } }),
      till,
    );
  });

  it("leaves out a server that is turned off, wherever that is said", async () => {
    for (const [file, content, others] of [
      ["opencode.json", { mcp: { till: { enabled: false } } }],
      [".gemini/settings.json", { ...one(till), mcp: { excluded: ["Till"] } }],
      [".gemini/settings.json", { ...one(till), mcp: { allowed: ["other"] } }],
      [".gemini/settings.json", one(till), { "~/.gemini/mcp-server-enablement.json": { till: { enabled: false } } }],
      [".mcp.json", one(till), { ".claude/settings.local.json": { disabledMcpjsonServers: ["till"] } }],
      [".mcp.json", one(till), { "~/.claude/settings.json": { permissions: { deny: ["mcp__till"] } } }],
    ])
      assert.deepEqual((await read(file, content, { others })).notes, ['Left out "till": it is disabled.'], file);
  });

  it("excludes the same tool in each client's words", async () => {
    const inZed = (agent) => ({ context_servers: { till }, agent });
    const inOpenCode = (rest) => ({ mcp: { till }, ...rest });
    for (const [file, content, others] of [
      [".gemini/settings.json", one({ ...till, includeTools: ["sell(item)", "wipe"], excludeTools: ["wipe"] })],
      [".gemini/settings.json", { ...one(till), tools: { exclude: ["mcp_till_wipe", "mcp_other_sell"] } }],
      [".github/mcp.json", one({ ...till, tools: ["sell"] })],
      [".roo/mcp.json", one({ ...till, disabledTools: ["wipe"] })],
      ["config.toml", '[mcp_servers.till]\ncommand = "till"\nenabled_tools = ["sell"]'],
      ["config.toml", '[mcp_servers.till]\ncommand = "till"\ndisabled_tools = ["wipe"]'],
      [".mcp.json", one(till), { ".claude/settings.json": { permissions: { deny: ["mcp__till__wipe", "Bash"] } } }],
      ["opencode.json", inOpenCode({ tools: { "till*": false, till_sell: true } })],
      ["opencode.json", inOpenCode({ permission: { "till_w*": "deny" } })],
      ["opencode.json", inOpenCode({ permissions: [{ action: "till_wipe", resource: "*", effect: "deny" }] })],
      [".zed/settings.json", inZed({ profiles: { write: { context_servers: { till: { tools: { wipe: false } } } } } })],
      [".zed/settings.json", inZed({ tool_permissions: { tools: { "mcp:till:wipe": { default: "deny" } } } })],
    ])
      assert.deepEqual(
        (await read(file, content, { others })).excluded(["sell", "wipe"]),
        ["wipe"],
        JSON.stringify(content),
      );
  });
});
