import assert from "node:assert/strict";
import { gatehouse } from "../../support/command.js";
import { TOKEN, codesOf, greeting, httpGate, soon, textOf } from "../clients.js";
import { GUARDED, saying, tool, workspace } from "../workspace.js";

const INITIALIZE = { id: 1, method: "initialize", params: greeting() };
const CALL = { id: 1, method: "tools/call", params: { name: "echo" } };
const echoing = () => workspace({ own: { tools: [tool("echo"), tool("hang", { does: "hang" })] } });

describe("gatehouse serve --http", () => {
  it("lets nothing through without the token, or with a foreign Host or Origin", async () => {
    const folder = echoing();
    const gate = await httpGate(folder);
    const { headers: session } = await gate.connect();
    const { hostname, port } = new URL(gate.url);
    assert.equal(hostname, "127.0.0.1");
    for (const [status, headers] of [
      [401, { authorization: undefined }],
      [401, { authorization: "Bearer " }],
      [401, { authorization: `Bearer ${TOKEN}x` }],
      [401, { authorization: TOKEN }],
      [403, { origin: "https://foreign.example" }],
      [403, { origin: "null" }],
      [403, { origin: `http://localhost:${port}.foreign.example` }],
      [403, { origin: "http://localhost:1" }],
      [403, { host: `foreign.example:${port}` }],
      [403, { host: `localhost.foreign.example:${port}` }],
    ]) {
      for (const method of ["POST", "GET", "DELETE"]) {
        const response = await gate.post(method === "POST" ? CALL : "", {
          method,
          headers: { ...session, ...headers },
        });
        assert.equal(response.status, status, `${method} ${JSON.stringify(headers)}`);
      }
    }
    assert.deepEqual(folder.heard("own"), []);

    const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
    assert.equal((await gate.post(CALL, { headers: { ...session, ...own } })).status, 200);
    assert.equal(folder.heard("own").length, 1);
    assert.ok(!gate.stderr.includes(TOKEN));
    assert.equal(folder.heard("own", "started")[0].gateToken, undefined);
  });

  it("draws a token and prints it, if none is given", async () => {
    const gate = await httpGate(echoing(), [], { GATEHOUSE_TOKEN: "" });
    const [authorization] = /Bearer [\w-]{43}/.exec(gate.stderr);
    assert.equal((await gate.post(INITIALIZE)).status, 401);
    assert.equal((await gate.post(INITIALIZE, { headers: { authorization } })).status, 200);
  });

  it("warns under --no-token, and still checks the Origin", async () => {
    const gate = await httpGate(echoing(), ["--no-token"]);
    assert.match(gate.stderr, /every program on this machine can call it/);
    assert.equal((await gate.post(INITIALIZE, { headers: { authorization: undefined } })).status, 200);
    assert.equal((await gate.post(INITIALIZE, { headers: { origin: "https://foreign.example" } })).status, 403);
  });

  it("says so if its port is taken", async () => {
    const { port } = new URL((await httpGate(echoing())).url);
    const { status, stderr } = gatehouse(["serve", "--http", port]);
    assert.deepEqual([status, stderr.includes(`Port ${port} is in use`)], [2, true]);
  });

  it("runs no call outside a live session, or in another form than JSON by POST", async () => {
    const folder = echoing();
    const gate = await httpGate(folder);
    const { headers } = await gate.connect();
    const statusOf = async (more, method) =>
      (await gate.post(CALL, { method, headers: { ...headers, ...more } })).status;
    assert.equal(await statusOf({ "mcp-session-id": undefined }), 400);
    assert.equal(await statusOf({ "mcp-session-id": "guessed" }), 404);
    assert.equal(await statusOf({ "mcp-protocol-version": "1999-01-01" }), 400);
    assert.equal(await statusOf({ "content-type": "text/plain" }), 415);
    assert.equal(await statusOf({}, "PUT"), 405);
    assert.equal((await gate.post("", { method: "DELETE", headers })).status, 200);
    assert.equal(await statusOf({}), 404);
    assert.deepEqual(folder.heard("own"), []);
  });

  it("cancels a call whose client hangs up", async () => {
    const folder = echoing();
    const gate = await httpGate(folder);
    const { headers } = await gate.connect();
    const hangUp = new AbortController();
    const posted = gate.post({ ...CALL, params: { name: "hang" } }, { headers, signal: hangUp.signal });
    await soon(() => assert.equal(folder.heard("own").length, 1));
    hangUp.abort();
    await assert.rejects(posted);
    await soon(() => assert.equal(folder.heard("own", "notifications/cancelled").length, 1));
  });

  it("makes room past 100 sessions by ending the one that was idle longest", async () => {
    const gate = await httpGate(echoing());
    const [used, idle] = [await gate.connect(), await gate.connect()];
    await used.request("ping");
    for (let count = 2; count <= 100; count++) await gate.post(INITIALIZE);
    assert.equal((await gate.post(CALL, idle)).status, 404);
    assert.equal((await gate.post(CALL, used)).status, 200);
  });

  it("lends one client no trust from what another has seen", async () => {
    const result = saying('{"email": "kim@example.com"}');
    const gate = await httpGate(
      workspace(
        { own: { tools: [tool("look_up", { answer: { result } }), tool("send")] } },
        { tools: { look_up: { target: "own", readOnly: true, returns: { email: "records" } }, send: GUARDED } },
      ),
    );
    const [informed, other] = [await gate.connect(), await gate.connect()];
    await informed.call("look_up");
    assert.match(textOf(await informed.call("send", { text: "kim@example.com" })), /kim@/);
    assert.deepEqual(codesOf(await other.call("send", { text: "kim@example.com" })), [
      "missing_origin",
      "approval_required",
    ]);
  });

  it("keeps apart the progress of two clients that use the same token", async () => {
    const gate = await httpGate(workspace({ own: { tools: [tool("slow", { does: "progress", pauseMs: 100 })] } }));
    const clients = [await gate.connect(), await gate.connect()];
    await Promise.all(clients.map((client) => client.call("slow", {}, { progressToken: 1 })));
    for (const client of clients) {
      assert.deepEqual(
        client.told("notifications/progress").map(({ params }) => params),
        [1, 2].map((progress) => ({ progressToken: 1, progress, total: 2 })),
      );
    }
  });
});
