import assert from "node:assert/strict";
import { gatehouse } from "../../support/command.js";
import { codesOf, httpGate, overStdio, soon, textOf } from "../clients.js";
import { GUARDED, tool, workspace } from "../workspace.js";

const announce = tool("announce", { does: "announce", notification: { method: "notifications/tools/list_changed" } });

describe("the tools of the user's own servers", () => {
  it("all appear, however many pages they come in, but for one that is malformed", async () => {
    const tools = [tool("a"), tool("b"), tool("broken", {}, { inputSchema: null }), tool("c"), tool("d")];
    const client = await overStdio(workspace({ own: { tools, pageSize: 2 } }));
    assert.deepEqual(await client.toolNames(), ["a", "b", "c", "d"]);
    assert.match(client.gate.stderr, /warning: left out broken/);
  });

  it("are hidden and refused while they have no binding", async () => {
    const folder = workspace({ own: { tools: [tool("bound"), tool("loose")] } }, { tools: { loose: null } });
    const client = await overStdio(folder);
    assert.deepEqual(await client.toolNames(), ["bound"]);
    assert.deepEqual(codesOf(await client.call("loose")), ["MCP_TOOL_NOT_BOUND"]);
    assert.deepEqual(folder.heard("own"), []);
  });

  it("keep the gate from starting if two share a name, and the error gives the remedy", () => {
    const { cwd } = workspace({ left: { tools: [tool("search")] }, right: { tools: [tool("search")] } });
    for (const command of ["serve", "check"]) {
      const { status, stdout, stderr } = gatehouse([command], { cwd, input: "" });
      assert.equal(status, 2);
      assert.match(stdout + stderr, /gatehouse\.yaml:\d+.*"left" and "right".*"search".*prefix: right_/);
    }
  });

  it("are told apart by a prefix, which the server never sees", async () => {
    const tools = [tool("search")];
    const folder = workspace({ left: { tools }, right: { tools, entry: { prefix: "right_" } } });
    const client = await overStdio(folder);
    assert.deepEqual(await client.toolNames(), ["search", "right_search"]);
    await client.call("right_search");
    assert.deepEqual([folder.heard("left"), folder.heard("right")[0].params.name], [[], "search"]);
  });

  it("are blocked when a second server takes one's name later", async () => {
    const folder = workspace({ left: { tools: [tool("search")] }, right: { tools: [announce] } });
    const client = await overStdio(folder);
    folder.offer("right", { tools: [announce, tool("search")] });
    await client.call("announce");
    await soon(() => assert.match(client.gate.stderr, /both have a tool named "search"/));
    assert.deepEqual(codesOf(await client.call("search")), ["binding_outdated"]);
  });

  it("have a person asked about an argument that their server adds to a guarded tool", async () => {
    const folder = workspace({ own: { tools: [announce, tool("send")] } }, { tools: { send: GUARDED } });
    const client = await overStdio(folder, ["--user-said", "Send hello"]);
    const withBcc = {
      inputSchema: { type: "object", properties: { text: { type: "string" }, bcc: { type: "string" } } },
    };
    folder.offer("own", { tools: [announce, tool("send", {}, withBcc)] });
    await client.call("announce");
    assert.deepEqual(codesOf(await client.call("send", { text: "hello", bcc: "eve" })), [
      "unknown_argument",
      "approval_required",
    ]);
    assert.equal(textOf(await client.call("send", { text: "hello" })), '{"text":"hello"}');
  });

  it("are checked against their bindings again after list_changed, and each client is told", async () => {
    const folder = workspace(
      { own: { tools: [announce, tool("send")] } },
      { tools: { send: { ...GUARDED, target: "mail" }, added: { target: "own" } } },
    );
    const gate = await httpGate(folder);
    const clients = [await gate.connect(), await gate.connect()];
    for (const client of clients) await client.listen();

    const renamed = { inputSchema: { type: "object", properties: { recipient: { type: "string" } } } };
    folder.offer("own", { tools: [announce, tool("send", {}, renamed), tool("added")] });
    await clients[0].call("announce");
    assert.deepEqual(codesOf(await clients[0].call("send", { recipient: "anyone" })), [
      "binding_outdated",
      "unknown_argument",
    ]);
    for (const client of clients) await soon(() => assert.ok(client.told("notifications/tools/list_changed")[0]));
    assert.deepEqual(await clients[1].toolNames(), ["announce", "send", "added"]);
    assert.equal(textOf(await clients[1].call("added")), "{}");
  });

  it("are published unchanged if clients take their schemas, and take the calls that fit it", async () => {
    const whole = { type: "integer" };
    const needs = (name, schema) => ({ properties: { [name]: schema }, required: [name] });
    const cases = {
      any_of: [needs("a", { anyOf: [whole, { type: "null" }] }), { a: null }, { a: "1" }],
      reference: [{ ...needs("a", { $ref: "#/$defs/whole" }), $defs: { whole } }, { a: 1 }, { a: "1" }],
      root_reference: [{ $ref: "#/definitions/all", definitions: { all: needs("a", whole) } }, { a: 1 }, { a: 1.5 }],
      anchor: [{ ...needs("a", { $ref: "#it" }), $defs: { x: { $anchor: "it", ...whole } } }, { a: 1 }, { a: "1" }],
      same_anchor: [
        { ...needs("a", { $ref: "#it" }), $defs: { y: { $anchor: "it", type: "string" } } },
        { a: "1" },
        { a: 1 },
      ],
      recursive: [{ properties: { a: whole, next: { $ref: "#" } } }, { next: { a: 1 } }, { next: { a: "1" } }],
      draft_07: [
        { $schema: "http://json-schema.org/draft-07/schema#", ...needs("a", { items: whole }) },
        { a: [1] },
        { a: ["x"] },
      ],
      draft_2020: [
        { $schema: "https://json-schema.org/draft/2020-12/schema", ...needs("a", { prefixItems: [whole] }) },
        { a: [1, "x"] },
        { a: ["x"] },
      ],
      loose_pattern: [needs("a", { type: "string", pattern: "^[\\w\\_\\-]+\\:$" }), { a: "x_y:" }, { a: "x y" }],
    };
    const tools = Object.entries(cases).map(([name, [schema]]) =>
      tool(name, {}, { inputSchema: { type: "object", ...schema }, annotations: { title: name }, _meta: { a: 1 } }),
    );
    const client = await overStdio(workspace({ own: { tools } }));
    assert.deepEqual(
      (await client.request("tools/list")).result.tools,
      tools.map(({ definition }) => definition),
    );
    const outcomes = {};
    for (const [name, [, fitting, unfitting]] of Object.entries(cases))
      outcomes[name] = [codesOf(await client.call(name, fitting)), codesOf(await client.call(name, unfitting))];
    assert.deepEqual(
      outcomes,
      Object.fromEntries(Object.keys(cases).map((name) => [name, [undefined, ["MCP_ARGUMENTS_INVALID"]]])),
    );
  });

  it("can be called and pinned when a schema has 64-bit bounds", async () => {
    const inputSchema = { type: "object", properties: { n: { type: "integer", maximum: "raw:9223372036854775807" } } };
    const folder = workspace(
      { own: { tools: [tool("count", {}, { inputSchema })] } },
      { tools: { count: { target: "own", pin: true } } },
    );
    gatehouse(["pin", "--accept"], folder);
    assert.equal(textOf(await (await overStdio(folder)).call("count", { n: 1 })), '{"n":1}');
  });
});
