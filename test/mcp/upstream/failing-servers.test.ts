import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { gatehouse } from "../../support/command.js";
import { writeFiles } from "../../support/temp-folder.js";
import { codesOf, overStdio, soon, textOf } from "../clients.js";
import { BRIEF, FIXTURE_SERVER, PAST_BRIEF_MS, saying, tool, workspace } from "../workspace.js";

const SLOW = tool("slow", { does: "progress", steps: PAST_BRIEF_MS / 100, pauseMs: 100 });
const namesOf = (calls) => calls.map(({ params }) => params.name);

describe("a server that fails", () => {
  for (const [fault, does, entry, logged] of [
    ["dies", "die", {}, /ended \(exit code 3\)/],
    ["times out", "hang", BRIEF, /no answer in time/],
    ["overflows", "huge", {}, /limit of 33554432 bytes/],
  ] as const) {
    it(`leaves the outcome unknown if it ${fault} in a call, is started again, and never gets that call again`, async () => {
      const folder = workspace({ own: { tools: [tool("risky", { does }), tool("echo")], entry } });
      const client = await overStdio(folder);
      const { error } = await client.call("risky");
      assert.deepEqual([error.code, error.data.outcome.executed], [-32011, null]);
      await soon(() => assert.equal(folder.heard("own", "started").length, 2));

      assert.deepEqual(codesOf(await client.call("risky")), ["outcome_unresolved"]);
      assert.equal(textOf(await client.call("echo")), "{}");
      assert.deepEqual(namesOf(folder.heard("own")), ["risky", "echo"]);
      assert.match(client.gate.stderr, logged);
    });
  }

  it("is not timed out while it reports progress", async () => {
    const tools = [SLOW];
    const client = await overStdio(workspace({ own: { tools, entry: BRIEF } }));
    assert.equal(textOf(await client.call("slow", {}, { progressToken: 0 })), "done");
  });

  it("is started again by the next call if it died between calls", async () => {
    const folder = workspace({ own: { tools: [tool("echo")] } });
    const client = await overStdio(folder);
    process.kill(folder.heard("own", "started")[0].pid, "SIGKILL");
    await soon(() => assert.match(client.gate.stderr, /ended \(SIGKILL\)/));
    assert.equal(textOf(await client.call("echo")), "{}");
  });

  it("does not take the other servers with it if it cannot start", async () => {
    const folder = workspace(
      { own: { tools: [tool("echo")] }, absent: { entry: { command: "./absent" } } },
      { tools: { send_sms: { target: "sms", server: "absent" } } },
    );
    const client = await overStdio(folder);
    assert.match(client.gate.stderr, /Server "absent" is not running.*there is no program "\.\/absent"/);
    assert.equal(textOf(await client.call("echo")), "{}");
    assert.equal((await client.call("send_sms")).error.code, -32010);
  });

  it("stops the gate with its last words if it is the only one and cannot start", () => {
    const { cwd } = workspace({ own: { entry: { args: ["-e", "throw new Error('No database.')"] } } });
    const { status, stderr } = gatehouse(["serve"], { cwd, input: "" });
    assert.equal(status, 2);
    assert.match(stderr, /gatehouse\.yaml:\d+:\d+.*Server "own" is not running.*Error: No database\./);
  });

  it("gets a warning for noise on stdout, and works", async () => {
    const banner = 'Server v1\r\n{"level":"info"}\n42\n\nListening...';
    const client = await overStdio(workspace({ own: { tools: [tool("echo")], banner } }));
    assert.equal(textOf(await client.call("echo")), "{}");
    assert.match(client.gate.stderr, /\[own\] warning: .*stdout.*Server v1/);
  });

  it("cannot bring the gate down with a malformed or bottomless message", async () => {
    const deep = "nested:50000";
    const tools = [
      tool("shapeless", { answer: { result: 5 } }),
      tool("deep_result", { answer: { result: { ...saying("ok"), deep } } }),
      tool("deep_error", { answer: { error: { code: 1, message: "No.", data: deep } } }),
      tool("deep_progress", { does: "progress", extra: deep }),
      tool("deep_log", { does: "announce", notification: { method: "notifications/message", params: { data: deep } } }),
      tool("deep_id", { does: "announce", notification: { id: deep, method: "ping" } }),
    ];
    const client = await overStdio(workspace({ own: { tools } }));
    const call = (name) =>
      Promise.race([
        client.call(name, {}, { progressToken: 1 }),
        client.gate.exited.then(() => assert.fail(client.gate.stderr.slice(-500))),
      ]);
    assert.equal((await call("shapeless")).error.code, -32011);
    for (const name of ["deep_result", "deep_error"]) assert.match(textOf(await call(name)), /nested over 256/);
    assert.equal(textOf(await call("deep_progress")), "done");
    for (const name of ["deep_log", "deep_id"]) assert.equal(textOf(await call(name)), "announced");
  });

  for (const [fault, does, entry] of [
    ["times out", "hang", BRIEF],
    ["overflows", "huge", {}],
  ] as const) {
    it(`finishes its other calls when one ${fault}`, async () => {
      const tools = [tool("risky", { does }), SLOW];
      const client = await overStdio(workspace({ own: { tools, entry } }));
      const [slow, risky] = await Promise.all([client.call("slow", {}, { progressToken: 1 }), client.call("risky")]);
      assert.deepEqual([textOf(slow), risky.error.code], ["done", -32011]);
    });
  }

  it("does not keep a healthy server from serving if it never answers", async () => {
    const folder = workspace({ own: { tools: [tool("echo")] }, mute: { faults: { initialize: "hang" } } });
    const client = await overStdio(folder);
    assert.deepEqual(await client.toolNames(), ["echo"]);
    assert.equal(textOf(await client.call("echo")), "{}");
    assert.deepEqual((await client.request("prompts/list")).result, { prompts: [] });
    assert.doesNotMatch(client.gate.stderr, /not running/, "The gate has not yet given up on the other.");
  });

  it("hides no other server's resources if its own list never comes, or has a malformed item", async () => {
    const resources = [{ uri: "a://1", name: "one" }, { uri: "a://2", description: null }, { name: "no uri" }];
    const folder = workspace({
      own: { answers: { "resources/list": { resources } } },
      mute: { faults: { "resources/list": "hang" } },
    });
    const { result } = await (await overStdio(folder)).request("resources/list");
    assert.deepEqual(result.resources, [resources[0], { uri: "a://2", name: "a://2" }]);
  });

  it("keeps the tools of its first page if a later one fails", async () => {
    const tools = [tool("first"), tool("second")];
    const client = await overStdio(workspace({ own: { tools, pageSize: 1, faults: { "tools/list 1": "No page." } } }));
    assert.deepEqual(await client.toolNames(), ["first"]);
    assert.match(client.gate.stderr, /tools\/list is cut short after page 1.*No page/);
  });

  it("keeps running, with its last list, if it fails to list its tools again", async () => {
    const changed = { method: "notifications/tools/list_changed" };
    const tools = [tool("echo"), tool("change", { does: "announce", notification: changed })];
    const folder = workspace({ own: { tools } });
    const client = await overStdio(folder);
    folder.offer("own", { tools, faults: { "tools/list": "Busy." } });
    await client.call("change");
    assert.equal(textOf(await client.call("echo")), "{}");
    assert.equal(folder.heard("own", "started").length, 1);
    await soon(() => assert.match(client.gate.stderr, /the last list stands.*Busy/));
  });

  it("has its error passed on if it is the only one with a list, and a prompt's nulls left out", async () => {
    const answers = { "prompts/list": { prompts: [{ name: "p", arguments: [{ name: "a", required: null }] }] } };
    const client = await overStdio(workspace({ own: { answers, faults: { "resources/list": "It is locked." } } }));
    assert.match((await client.request("resources/list")).error.message, /"own" failed.*It is locked/);
    assert.deepEqual((await client.request("prompts/list")).result.prompts, [
      { name: "p", arguments: [{ name: "a" }] },
    ]);
  });

  it("is not asked for a resource that fits another server's template", async () => {
    const offering = (scheme) => ({
      answers: {
        "resources/templates/list": { resourceTemplates: [{ uriTemplate: `${scheme}://{id}`, name: scheme }] },
        "resources/read": { contents: [{ uri: `${scheme}://7`, text: scheme }] },
      },
    });
    const folder = workspace({ a: offering("a"), b: offering("b") });
    const { result } = await (await overStdio(folder)).request("resources/read", { uri: "b://7" });
    assert.deepEqual([result.contents[0].text, folder.heard("a", "resources/read")], ["b", []]);
  });

  it("serves its prompts if it has no tools, however it refuses to list them", async () => {
    const prompts = [{ name: "hello" }];
    const initialize = { protocolVersion: "2025-06-18", capabilities: { prompts: {} } };
    const own = { answers: { initialize, "prompts/list": { prompts } }, faults: { "tools/list": "No." } };
    assert.deepEqual((await (await overStdio(workspace({ own }))).request("prompts/list")).result, { prompts });
  });

  it("has its tools listed once if it ignores the cursor", async () => {
    const tools = [tool("echo")];
    const answers = { "tools/list": { tools: [tools[0].definition], nextCursor: "more" } };
    const folder = workspace({ own: { tools, answers } });
    assert.equal(textOf(await (await overStdio(folder)).call("echo")), "{}");
    assert.equal(folder.heard("own", "tools/list").length, 2);
  });

  it("is refused, with the versions named, if it wants one that the gate does not speak", () => {
    const folder = workspace({ own: { answers: { initialize: { protocolVersion: "2031-01-01", capabilities: {} } } } });
    assert.match(gatehouse(["check"], folder).stdout, /wants the protocol version '2031-01-01'.*speaks 2026-07-28/);
  });

  for (const fault of ["die", "hang", "What?"]) {
    it(`serves a stateless client all the same if it meets server/discover with "${fault}"`, async () => {
      const folder = workspace({ own: { tools: [tool("echo")], faults: { "server/discover": fault } } });
      const client = await overStdio(folder, [], { stateless: true });
      assert.equal(textOf(await client.call("echo")), "{}");
      assert.equal(folder.heard("own", "started").length, fault === "die" ? 2 : 1);
    });
  }
});

describe("a server behind a wrapper script, with a child of its own and deaf to SIGTERM", () => {
  // A zombie has ended, though it answers to a signal until someone reaps it.
  const isRunning = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim());

  for (const ending of ["the end of its input", "SIGTERM", "SIGHUP"]) {
    it(`ends as a whole tree when the gate gets ${ending}`, async function () {
      if (process.platform === "win32") this.skip();
      const entry = { command: "sh", args: ["wrapper.sh", process.execPath, FIXTURE_SERVER] };
      const folder = workspace({ own: { tools: [tool("echo")], child: true, lingers: true, entry } });
      writeFiles(folder.cwd, { "wrapper.sh": '"$1" "$2" own\necho finished >&2\n' });
      const client = await overStdio(folder);
      const [{ pid, childPid }] = folder.heard("own", "started");
      assert.deepEqual([pid, childPid].map(isRunning), [true, true]);

      await (ending.startsWith("SIG") ? client.gate.child.kill(ending) && client.gate.exited : client.leave());
      await soon(() => assert.deepEqual([pid, childPid].map(isRunning), [false, false]));
    });
  }
});
