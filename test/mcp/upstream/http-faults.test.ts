import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { gatehouse } from "../../support/command.js";
import { writeFiles } from "../../support/temp-folder.js";
import { afterThisTest, codesOf, overStdio, soon, textOf } from "../clients.js";
import { saying, tool, workspace } from "../workspace.js";

const NOT_RUN = ["HANDLER_FAILED_BEFORE_DISPATCH"];
const EVENTS = { "content-type": "text/event-stream" };
const JSON_BODY = { "content-type": "application/json" };
const tools = [
  tool("echo"),
  tool("write", { does: "wait", until: "go" }),
  tool("large", { answer: { result: { content: [], structuredContent: { id: "raw:1234567890123456789" } } } }),
];

/** A gate whose server is behind a proxy. `meddle` returns something to keep a request from the server. */
async function behindProxy(meddle, path = "/mcp") {
  const folder = workspace({ remote: { tools } });
  const port = await folder.listen("remote");
  async function forward(request, response) {
    const { method, url, headers } = request;
    const body = method === "POST" ? await text(request) : undefined;
    const message = JSON.parse(body ?? "{}");
    if (meddle({ method, url, headers, id: message.id, tool: message.params?.name }, response)) return;
    const answer = await fetch(`http://127.0.0.1:${port}${url}`, { method, headers, body });
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? [])
      .on("error", () => response.destroy())
      .pipe(response);
  }
  const proxy = createServer((request, response) => void forward(request, response).catch(() => response.destroy()));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  afterThisTest(() => proxy.close().closeAllConnections());
  folder.configure({ servers: { remote: { url: `http://127.0.0.1:${proxy.address().port}${path}` } } });
  return folder;
}

const answer = (id, said) => JSON.stringify({ jsonrpc: "2.0", id, result: saying(said) });

describe("a fault on the way to an HTTP server", () => {
  for (const [fault, meddle, mayHaveRun] of [
    ["429", (response) => response.writeHead(429, { "retry-after": "7" }).end(), false],
    ["413", (response) => response.writeHead(413).end("<html>"), false],
    ["400 for its session", (response) => response.writeHead(400).end("No valid session ID"), false],
    ["502", (response) => response.writeHead(502).end(), true],
    ["a cut connection", (response) => response.destroy(), true],
    ["a stream that ends with no answer", (response) => response.writeHead(200, EVENTS).end(": bye\n\n"), true],
    ["a page in place of JSON", (response) => response.writeHead(200).end("<html>"), true],
  ] as const) {
    it(`fails only the call that gets ${fault}, as ${mayHaveRun ? "unknown" : "not run"}`, async () => {
      let isBroken = true;
      const folder = await behindProxy((request, response) => isBroken && request.tool === "echo" && meddle(response));
      const client = await overStdio(folder);
      const write = client.call("write");
      await soon(() => assert.equal(folder.heard("remote").length, 1));

      const failed = await client.call("echo");
      if (mayHaveRun) assert.equal(failed.error.code, -32011);
      else assert.deepEqual(codesOf(failed), NOT_RUN);
      isBroken = false;
      assert.equal(textOf(await client.call("echo", { text: "a" })), '{"text":"a"}');
      writeFiles(folder.cwd, { go: "" });
      assert.equal(textOf(await write), "waited");
      assert.equal(folder.heard("remote", "initialize").length, fault.includes("session") ? 2 : 1);
    });
  }

  it("brings a new session if the server says with 200 that the old one has ended", async () => {
    let ended;
    const folder = await behindProxy(({ headers, method }, response) => {
      ended &&= headers["mcp-session-id"] !== undefined;
      return ended && method === "POST" && response.writeHead(200, EVENTS).end('data: {"error":"No session"}\n\n');
    });
    const client = await overStdio(folder);
    ended = true;
    assert.ok((await client.call("echo")).error);
    await soon(() => assert.match(client.gate.stderr, /has ended its session/));
    assert.equal(textOf(await client.call("echo", { text: "a" })), '{"text":"a"}');
  });

  it("keeps the session if the server refuses to open its stream a second time, and tries again", async () => {
    let streams = 0;
    const folder = await behindProxy(
      ({ method }, response) =>
        method === "GET" &&
        (++streams === 2 ? response.writeHead(400) : response.writeHead(200, EVENTS)).end("retry: 10\n\n"),
    );
    const client = await overStdio(folder);
    await soon(() => assert.ok(streams > 2));
    assert.equal(textOf(await client.call("echo")), "{}");
    assert.equal(folder.heard("remote", "initialize").length, 1);
  });

  for (const status of [400, 403, 404, 422])
    it(`is the server's own answer if an error with ${status} names the request`, async () => {
      const error = { code: -32602, message: "No such session_name." };
      const folder = await behindProxy(
        ({ id, tool: name }, response) =>
          name && response.writeHead(status, JSON_BODY).end(JSON.stringify({ jsonrpc: "2.0", id, error })),
      );
      assert.deepEqual((await (await overStdio(folder)).call("echo")).error, error);
    });

  it("is none if the server ends the stream, and has the answer when it is taken up again", async () => {
    let callId;
    const folder = await behindProxy(({ id, tool: name, headers }, response) => {
      if (headers["last-event-id"] === "e1")
        return response.writeHead(200, EVENTS).end(`id: e2\ndata: ${answer(callId, "resumed")}\n\n`);
      callId = name ? id : callId;
      return name && response.writeHead(200, EVENTS).end("id: e1\nretry: 10\ndata:\n\n");
    });
    assert.equal(textOf(await (await overStdio(folder)).call("echo")), "resumed");
  });

  it("is none if the answer has its id as text, or lacks the blank line that ends an event", async () => {
    const folder = await behindProxy(
      ({ id, tool: name }, response) => name && response.writeHead(200, EVENTS).end(`data: ${answer(`${id}`, "ok")}`),
    );
    assert.equal(textOf(await (await overStdio(folder)).call("echo")), "ok");
  });
});

describe("an HTTP server's address", () => {
  it("is followed through a redirect within its origin, and the call is sent on once", async () => {
    const folder = await behindProxy(
      ({ url }, response) => url === "/mcp" && response.writeHead(307, { location: "/mcp/" }).end(),
    );
    assert.equal(textOf(await (await overStdio(folder)).call("echo")), "{}");
    assert.equal(folder.heard("remote").length, 1);
  });

  it("is not followed to another origin, which the message names", async () => {
    const other = workspace({ other: { tools } });
    const location = `http://127.0.0.1:${await other.listen("other")}/mcp`;
    const folder = await behindProxy((_, response) => response.writeHead(307, { location }).end());
    const failure = await overStdio(folder).catch((error) => error.message);
    assert.ok(failure.includes(`redirects to ${location}. If that is right, make it the url.`), failure);
    assert.deepEqual(other.heard("other", "initialize"), []);
  });

  for (const [transport, path] of [
    ["Streamable HTTP", "/mcp"],
    ["the older SSE transport", "/sse"],
  ]) {
    it(`needs no type for ${transport}, over which a large integer stays as it is`, async () => {
      const folder = workspace({ remote: { tools } });
      folder.configure({ servers: { remote: { url: `http://127.0.0.1:${await folder.listen("remote")}${path}` } } });
      assert.equal(gatehouse(["check"], folder).status, 0);
      for (const stateless of [false, true]) {
        const client = await overStdio(folder, [], { stateless });
        await client.call("large");
        assert.match(client.lines.at(-1), /"id":1234567890123456789\}/);
      }
    });
  }
});
