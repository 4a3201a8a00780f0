import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as SdkClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as SdkTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { GATEHOUSE } from "../../support/command.js";
import { afterThisTest, overStdio } from "../clients.js";
import { UNDERSTOOD, WILD } from "../wild-schemas.js";
import { saying, tool, workspace } from "../workspace.js";

const giving = (structuredContent) => ({ answer: { result: { ...saying("done"), structuredContent } } });
const listed = async (folder) => (await (await overStdio(folder)).request("tools/list")).result.tools;
const withId = (type) => ({ $id: "result", type: "object", properties: { a: { type } } });

const ODD = [
  tool(
    "null_fields",
    {},
    { title: null, description: null, annotations: null, outputSchema: null, icons: null, _meta: null },
  ),
  tool("hints", {}, { annotations: { title: 1, readOnlyHint: "true", openWorldHint: false }, execution: [] }),
  tool("icons", {}, { icons: [{ src: "data:,", sizes: "48x48", theme: "any" }, { url: "data:," }] }),
  tool("list_result", {}, { outputSchema: { type: "array" } }),
  tool("text_result", giving({ a: "x" }), { outputSchema: withId("string") }),
  tool("number_result", giving({ a: 1 }), { outputSchema: withId("number") }),
];

describe("the tools that the gate publishes", () => {
  const wild = Object.entries(WILD).map(([name, { inputSchema, takes }]) =>
    tool(name, giving(takes[0]), { inputSchema, outputSchema: inputSchema }),
  );
  // A client reads these in its own way, with or without the gate.
  const CLIENTS_OWN = ["python_word", "required_and_closed", "draft_07_beside_ref", "cents"];

  for (const [title, Made, Transport] of [
    ["the SDK's client", SdkClient, SdkTransport],
    ["the client for 2026", Client, StdioClientTransport],
  ] as const)
    it(`are all listed and called by ${title}, however their server wrote them`, async () => {
      const { cwd } = workspace({ own: { tools: [...wild, ...ODD] } });
      const client = new Made({ name: "test", version: "1" });
      afterThisTest(() => client.close());
      await client.connect(
        new Transport({ command: process.execPath, args: [GATEHOUSE, "serve"], cwd, stderr: "ignore" }),
      );
      const { tools } = await client.listTools();
      assert.equal(tools.length, wild.length + ODD.length);
      const failed = [];
      for (const { name } of tools.filter((one) => !CLIENTS_OWN.includes(one.name)))
        await client
          .callTool({ name, arguments: WILD[name]?.takes[0] ?? {} })
          .catch(({ message }) => failed.push([name, message]));
      assert.deepEqual(failed, []);
    });

  it("have input schemas of draft 2020-12, with items for each list and no alternatives at the root", async () => {
    const ajv = new Ajv2020();
    for (const { name, inputSchema } of await listed(workspace({ own: { tools: wild } }))) {
      const { $schema: _, ...schema } = inputSchema;
      assert.ok(ajv.validateSchema(schema), `${name}: ${ajv.errorsText()}`);
      assert.deepEqual(
        ["anyOf", "oneOf", "allOf"].filter((keyword) => keyword in schema),
        [],
        name,
      );
      JSON.stringify(schema, (_key, value) => {
        if (value?.type === "array") assert.ok(value.items, name);
        return value;
      });
    }
  });

  it("show the arguments of every alternative, and require what all of them do", async () => {
    const { inputSchema } = UNDERSTOOD.alternatives;
    const [published] = await listed(workspace({ own: { tools: [tool("a", {}, { inputSchema })] } }));
    assert.deepEqual(published.inputSchema, {
      type: "object",
      properties: {
        kind: { anyOf: [{ const: "a" }, { const: "b" }] },
        a: { type: "integer" },
        b: { $ref: "#/properties/a" },
      },
      required: ["kind"],
    });
  });

  it("lose only the fields that a client would refuse", async () => {
    const [nulls, hints, icons, list, first] = await listed(workspace({ own: { tools: ODD } }));
    assert.deepEqual(Object.keys(nulls), ["name", "inputSchema"]);
    assert.deepEqual(hints.annotations, { openWorldHint: false });
    assert.deepEqual(icons.icons, [{ src: "data:," }]);
    assert.equal(list.outputSchema, undefined);
    assert.deepEqual(first, ODD[4].definition);
  });

  it("offer no tasks, and an MCP App only under the server's own name", async () => {
    const _meta = { ui: { resourceUri: "ui://a" }, "ui/resourceUri": "ui://a", other: 1 };
    const app = (name, taskSupport) => tool(name, {}, { _meta, execution: { taskSupport } });
    const tools = await listed(
      workspace({
        own: { tools: [app("a", "optional"), app("a.b", "required")] },
        other: { tools: [app("a", "forbidden")], entry: { prefix: "other_" } },
      }),
    );
    assert.deepEqual(
      tools.map((one) => one["_meta"]),
      [_meta, { other: 1 }, { other: 1 }],
    );
    for (const { execution } of tools) assert.deepEqual(execution, { taskSupport: "forbidden" });
  });
});
