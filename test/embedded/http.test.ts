import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { gateServer } from "../../sandbox/index.js";
import { configFile, isolated, newClient, outcome, shop, text } from "./shop.js";

describe("gated servers over Streamable HTTP", () => {
  const heard = isolated();
  const endings = [];
  afterEach(async () => {
    for (const end of endings.splice(0).toReversed()) await end();
  });

  /** Gives the way to connect a client. */
  async function service(sessionIdGenerator) {
    const config = configFile();
    const sessions = new Map();
    async function open() {
      const { server } = shop();
      server.registerTool("late", {}, ({ authInfo, sessionId }) => text(`${authInfo.clientId} ${sessionId}`));
      await gateServer(server, { config });
      const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator,
        onsessioninitialized: (id) => void sessions.set(id, transport),
      });
      await server.connect(transport);
      return transport;
    }
    async function handle(request, response) {
      const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await open());
      await transport.handleRequest(Object.assign(request, { auth: { clientId: "al" } }), response);
    }
    const http = createServer((request, response) => void handle(request, response)).listen(0, "127.0.0.1");
    await once(http, "listening");
    endings.push(() => http.close().closeAllConnections());
    return async (client = newClient()) => {
      await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${http.address().port}/`)));
      endings.push(() => client.close());
      return client;
    };
  }

  it("keep a conversation for each session, ask over its stream, and tell a handler who calls", async () => {
    const connect = await service(randomUUID);
    const asked = [];
    const [one, two] = [await connect(newClient((message) => asked.push(message) > 0)), await connect()];
    await one.callTool({ name: "read_ledger" });
    await one.callTool({ name: "read_ticket" });
    assert.equal(await outcome(two, "post", { words: "Hello" }), "ran");
    assert.equal(await outcome(one, "post", { words: "Hello" }), "ran");
    assert.match(asked.join(), /private data/);
    assert.deepEqual(await two.callTool({ name: "late" }), text(`al ${two.transport.sessionId}`));
  });

  it("take no request for a clean slate where there are no sessions", async () => {
    const client = await (await service(undefined))();
    assert.equal(await outcome(client, "read_ledger"), "ran");
    assert.match(await outcome(client, "post", { words: "Hello" }), /private_data/);
    assert.match(heard.stderr.join(), /sessionIdGenerator/);
  });
});
