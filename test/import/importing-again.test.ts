import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { loadConfig } from "../../sandbox/config/config.js";
import { launchOf } from "../../sandbox/mcp/upstream/launch.js";
import { codesOf, overStdio } from "../mcp/clients.js";
import { fixtureEntry, tool } from "../mcp/workspace.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";
import { runImport } from "./run-import.js";

const offer = (...names) => JSON.stringify({ tools: names.map((name) => tool(name)) });
const [own, twin] = [fixtureEntry("own"), fixtureEntry("twin")];

function project(files = {}) {
  const cwd = tempFolder({ "own.json": offer("sell", "wipe"), "twin.json": offer("sell", "wipe"), ...files });
  const text = () => readFileSync(join(cwd, "gatehouse.yaml"), "utf8");
  return {
    cwd,
    text,
    config: () => parse(text()),
    edit: (from, to) => writeFiles(cwd, { "gatehouse.yaml": text().replace(from, to) }),
    run: (mcpServers, file = ".mcp.json") => {
      writeFiles(cwd, { [file]: JSON.stringify({ mcpServers }) });
      const { stdout, stderr, status } = runImport(cwd, { args: [file] });
      assert.equal(status, 0, stderr);
      return stdout;
    },
  };
}

describe("a tool that its client excludes", () => {
  it("is neither listed nor run, even after an import of a file that does not exclude it", async () => {
    const { cwd, run, text } = project();
    assert.match(run({ own: { ...own, excludeTools: ["wipe"] } }), /Blocked the tools of "own" .*: wipe\./);
    const first = text();
    run({ own: { ...own, excludeTools: ["wipe"] } });
    run({ own }, ".cursor/mcp.json");
    assert.equal(text(), first);

    const client = await overStdio({ cwd });
    assert.deepEqual(
      (await client.request("tools/list")).result.tools.map(({ name }) => name),
      ["sell"],
    );
    assert.ok(codesOf(await client.call("wipe")).includes("rule_blocked"));
  });

  it("is blocked once it is excluded, or once the server offers it beyond the included ones", async () => {
    const { cwd, run } = project();
    run({ own });
    writeFiles(cwd, { "own.json": offer("sell", "wipe", "later") });
    run({ own: { ...own, includeTools: ["sell"] } });
    const client = await overStdio({ cwd });
    for (const name of ["wipe", "later"]) assert.ok(codesOf(await client.call(name)).includes("rule_blocked"), name);
  });

  it("does not cost another server its tool of that name", () => {
    const { run, config } = project({ "own.json": offer("wipe") });
    run({ own: { ...own, disabledTools: ["wipe"] } });
    run({ twin: { ...twin, disabledTools: ["sell"] } }, "mcp.json");
    assert.deepEqual(Object.keys(config().tools), ["twin_wipe"]);
    const blocked = config().rules.flatMap(({ verdict, tools }) => (verdict === "BLOCK" ? tools : []));
    assert.deepEqual(blocked, ["wipe", "twin_sell"]);
  });

  it("is blocked by name if its server does not start, and else keeps that server out", () => {
    const { run, config } = project();
    const stdout = run({
      a: { command: "./a", excludeTools: ["wipe"] },
      b: { command: "./b", includeTools: ["sell"] },
    });
    assert.match(stdout, /Left out "b" until it starts/);
    assert.deepEqual([Object.keys(config().servers), config().rules[0].tools], [["a"], ["wipe"]]);
  });
});

describe("a server whose name is taken", () => {
  it("gets another name, once", () => {
    const { run, config, text } = project();
    run({ till: own });
    assert.match(run({ till: twin }, ".cursor/mcp.json"), /"till" is called "till-2" here/);
    assert.deepEqual(Object.keys(config().tools), ["sell", "wipe", "till_2_sell", "till_2_wipe"]);
    const second = text();
    run({ till: twin }, ".cursor/mcp.json");
    run({ till: twin }, "mcp.json");
    assert.equal(text(), second);
  });

  it("gets another name if it is that of the built-in systems", () => {
    const { run, config } = project();
    run({ mocks: own });
    assert.equal(config().tools.sell.server, "mocks-2");
  });

  it("is the same server if its entry was edited after an import", () => {
    const { run, config, edit } = project();
    run({ till: twin });
    edit("twin]", "own]");
    assert.match(run({ till: twin }), /"till" stays as gatehouse\.yaml has it/);
    assert.deepEqual(Object.keys(config().servers), ["till"]);
  });

  it("is the same server if it does not start, and a person has put its entry right", () => {
    const { run, config } = project({ "gatehouse.yaml": JSON.stringify({ version: 1, servers: { till: own } }) });
    run({ till: { command: "./absent" } });
    assert.deepEqual([Object.keys(config().servers), config().tools.sell.server], [["till"], "till"]);
  });
});

describe("importing several servers", () => {
  it("never gives one server the variable of another's secret", () => {
    const { run, config } = project();
    const withKey = (server, key) => ({ ...server, env: { API_KEY: key } });
    const servers = { a: withKey(own, "first-key"), b: withKey(twin, "second-key"), c: withKey(own, "first-key") };
    run(servers);
    assert.doesNotMatch(run(servers), /is not set|differently/);
    run({ a: withKey(twin, "third-key") }, "mcp.json");
    assert.deepEqual(
      Object.values(config().servers).map(({ env }) => env.API_KEY),
      ["${env:API_KEY}", "${env:B_API_KEY}", "${env:API_KEY}", "${env:A_2_API_KEY}"],
    );
  });

  it("does not start one that needs a sandbox, and says if an earlier import has it", () => {
    const { cwd, run } = project();
    run({ own });
    const stdout = run({ own: { ...own, sandboxEnabled: true }, twin: { ...twin, sandboxEnabled: true } });
    assert.match(stdout, /gatehouse\.yaml still has "own"/);
    assert.ok(!existsSync(join(cwd, "twin.heard.jsonl")));
  });
});

describe("a null in env", () => {
  it("keeps that variable from the server, whether the gate or its envFile has it", () => {
    const { cwd, run } = project({ ".env": "FILED=1\nKEPT=1\n" });
    run({ own: { ...own, envFile: ".env", env: { INHERITED: null, FILED: null } } });
    const [server] = loadConfig(join(cwd, "gatehouse.yaml")).servers;
    assert.deepEqual(launchOf(server, { INHERITED: "1", OTHER: "1" }).how.env, { OTHER: "1", KEPT: "1" });
  });
});

describe("a client's OAuth settings", () => {
  it("are carried over in any client's words, with the secret in a variable", () => {
    // Nothing is ever sent to port 9, which fetch refuses.
    const url = "http://127.0.0.1:9/mcp";
    const { run, config, text } = project();
    run({
      a: { type: "http", url, oauth: { clientId: "shop", callbackPort: 8123, scopes: "read write" } },
      b: { type: "http", url: `${url}/b`, auth: { CLIENT_ID: "shop", CLIENT_SECRET: "short", scopes: ["read"] } },
    });
    assert.deepEqual(config().servers.a.oauth, { clientId: "shop", callbackPort: 8123, scopes: ["read", "write"] });
    assert.deepEqual(config().servers.b.oauth, {
      clientId: "shop",
      clientSecret: "${env:B_CLIENT_SECRET}",
      scopes: ["read"],
    });
    assert.doesNotMatch(text(), /short/);
  });
});
