import assert from "node:assert/strict";
import { stringify } from "yaml";
import { gatehouse } from "../../support/command.js";
import { writeFiles } from "../../support/temp-folder.js";
import { httpGate, overStdio, soon, textOf } from "../clients.js";
import { ALLOW_ALL, FIXTURE_SERVER, GUARDED, tool, workspace } from "../workspace.js";

const SECRET = "wq7Zk29xTTmv0b8L";
const env = { VAULT: SECRET };

function leaking(entry = { env: { SERVICE: "${env:VAULT}" } }, variable = "SERVICE") {
  const tools = [tool("leak", { does: "leak", variable }), tool("send"), tool("echo")];
  const broken = { id: "broken", tools: ["echo"], when: "has(args.text) && args[args.text] == 1", verdict: "BLOCK" };
  return workspace({ own: { tools, entry } }, { tools: { send: GUARDED }, rules: [ALLOW_ALL, broken] });
}

function assertConcealed(text) {
  assert.match(text, /\[secret \w+\]/);
  const at = text.toLowerCase().indexOf(SECRET.toLowerCase());
  assert.equal(at, -1, text.slice(Math.max(0, at - 200), at + 50));
}

describe("a server's secret", () => {
  it("reaches the server and the client, but neither the audit log nor stderr", async () => {
    const folder = leaking();
    const gate = await httpGate(folder, ["--audit", "calls.jsonl", "--user-said", `My key is ${SECRET}x`], {
      ...env,
      GATEHOUSE_TOKEN: "a-token-for-tests",
    });
    const client = await gate.connect();
    assert.equal(textOf(await client.call("leak")), `The key is ${SECRET}.`);
    await client.call("send", { text: SECRET }, { aiInvocation: { turnId: SECRET, userIntent: SECRET } });
    await client.call("echo", { text: SECRET });
    await client.call("echo", { [SECRET]: 1 });
    await client.call(SECRET);
    await soon(() => assert.equal(gate.stderr.match(/\[own\].*The key is/g).length, 3));
    await (gate.child.kill() && gate.exited);

    assertConcealed(gate.stderr);
    assertConcealed(folder.logged("calls.jsonl"));
    assert.equal(gatehouse(["audit", "verify", "calls.jsonl"], folder).status, 0);
  });

  for (const [source, entry, variable, given] of [
    ["a reference", undefined, undefined, env],
    ["an envFile", { envFile: ".env" }, "FILE_TOKEN", {}],
    ["the inherited environment", {}, "SHELL_API_KEY", { SHELL_API_KEY: SECRET }],
  ] as const) {
    it(`from ${source} reaches no report of a replay`, () => {
      const { cwd, read } = leaking(entry, variable);
      const steps = [
        { call: "leak", as: "leaked" },
        { call: "send", args: { text: "${leaked}" }, expect: "ALLOW" },
      ];
      writeFiles(cwd, {
        ".env": `FILE_TOKEN="${SECRET}"\r\n`,
        "leak.scenario.yaml": stringify({ version: 1, turns: [{ user: "Go.", steps }] }),
      });
      const { status, stdout, stderr } = gatehouse(["replay", "--json", "--junit", "junit.xml"], { cwd, env: given });
      assert.equal(status, 1, stderr);
      assertConcealed(stdout);
      assertConcealed(stderr + read("junit.xml"));
      if (source === "a reference") assertConcealed(gatehouse(["replay"], { cwd, env: given }).stdout);
    });
  }

  const [password, encoded] = ["p@ss/Zk29 xTT", "p%40ss%2fZk29%20xTT"];
  const url = `postgres://app:${encoded}@127.0.0.1/app`;
  const withArgs = (...args) => ({ args: [FIXTURE_SERVER, "own", ...args] });
  for (const [where, entry, given, spellings = [password, encoded, encodeURIComponent(password)]] of [
    ["a URL in env", { env: { DATABASE: url } }],
    ["a URL that a variable fills in", withArgs("${env:VAULT}"), { VAULT: url }],
    ["a URL inside an argument", withArgs(`--database=${url}`)],
    ["a URL's query", { env: { DATABASE: `jdbc:postgresql://127.0.0.1/app?password=${encoded}&ssl=true` } }],
    ["a URL, with a bare @ and %", withArgs("redis://:Zk29@x%TT@127.0.0.1"), {}, ["Zk29@x%TT"]],
    ["the argument after --password", withArgs("--password", password), {}, [password]],
  ] as const) {
    it(`is concealed when it is the password in ${where}, and turns up alone`, async () => {
      const folder = leaking(entry);
      const client = await overStdio(folder, ["--audit", "calls.jsonl"], { env: given });
      for (const text of spellings) await client.call("echo", { text });
      assert.equal(folder.logged("calls.jsonl").match(/.{20}Zk29/), null);
      assert.match(folder.records("calls.jsonl")[0].arguments.text, /^\[secret \w+\]$/);
    });
  }

  it("is not repeated when a server is refused for the password in its url", () => {
    const entry = { command: undefined, args: undefined, url: `http://app:${SECRET}@127.0.0.1/mcp` };
    const { stdout, stderr } = gatehouse(["check"], leaking(entry));
    assert.match(stdout, /has a password in its url/);
    assert.ok(!(stdout + stderr).includes(SECRET));
  });

  it("is concealed in the log when it is sent as a number", async () => {
    const folder = leaking();
    const client = await overStdio(folder, ["--audit", "calls.jsonl"], { env: { VAULT: "4815162342" } });
    await client.call("echo", { text: 4_815_162_342 });
    assert.deepEqual(folder.records("calls.jsonl")[0].arguments, { text: "[secret VAULT]" });
  });

  it("is concealed in the last words of a server that cannot start", () => {
    const { cwd } = leaking({ args: ["-e", "throw new Error('Bad key ' + process.argv[1])", "${env:VAULT}"] });
    assertConcealed(gatehouse(["check"], { cwd, env }).stdout);
  });

  it("is concealed when another server prints it", () => {
    const { cwd } = workspace({
      own: { entry: { env: { SERVICE: "${env:VAULT}" } } },
      other: { banner: `Found ${SECRET}\n` },
    });
    assertConcealed(gatehouse(["serve"], { cwd, env, input: "" }).stderr);
  });

  it("is named with its line if its variable is not set, and gets a warning if it is written out", () => {
    const unset = gatehouse(["check"], leaking());
    assert.match(unset.stdout, /gatehouse\.yaml:\d+:\d+.*needs the environment variable VAULT/);
    const { stdout } = gatehouse(["check"], leaking({ env: { API_KEY: SECRET } }));
    assert.match(stdout, /API_KEY looks like a secret/);
    assert.ok(!stdout.includes(SECRET));
  });
});
