import assert from "node:assert/strict";
import { parse } from "yaml";
import { jsonSchemaArguments } from "../../sandbox/config/json-schema.js";
import { providedToolOf } from "../../sandbox/config/known-tools.js";
import { NEW_CONFIG, withDrafts } from "../../sandbox/import/import-servers.js";
import { configFrom, openSandbox } from "../support/sandbox.js";

const text = { type: "string" };
const tool = (name, properties = {}, more = {}) => ({
  name,
  inputSchema: { type: "object", properties, required: Object.keys(properties).slice(0, 1) },
  ...more,
});
const hinted = (name, annotations, properties = { thing_id: text }) => tool(name, properties, { annotations });

function drafted(...definitions) {
  const tools = definitions.map((definition) => providedToolOf(definition, undefined));
  const yaml = withDrafts(NEW_CONFIG, "gatehouse.yaml", {
    server: "own",
    offered: tools,
    unbound: tools,
    takenIds: [],
  });
  const behind = (name) => {
    const definition = definitions.find((one) => one.name === name);
    return {
      definition,
      server: "own",
      argumentsSchema: jsonSchemaArguments(definition.inputSchema),
      invoke: () => ({ result: {} }),
    };
  };
  const { call } = openSandbox({ config: configFrom(yaml), tool: behind });
  return { yaml, bindings: parse(yaml).tools, verdictOf: async (name, args) => (await call(name, args)).verdict };
}

describe("a drafted binding", () => {
  it("guards what acts by its kind, and frees choices, numbers, flags and cursors however the schema hides them", () => {
    const { bindings } = drafted({
      name: "file_report",
      description: "Files a report.",
      inputSchema: {
        type: "object",
        $defs: {
          Level: { enum: ["low", "high"] },
          Part: { type: "object", properties: { filePath: text, newText: text, side: { $ref: "#/$defs/Level" } } },
        },
        properties: {
          ticket_number: { type: "integer" },
          severity: { anyOf: [{ $ref: "#/$defs/Level" }, { type: "null" }] },
          flavours: { type: "array", items: { const: "a" } },
          copies: { type: ["integer", "null"] },
          urgent: { type: "boolean" },
          nextPageToken: text,
          cc: { type: "array", items: text },
          callback: { type: "string", format: "uri" },
          phone_number: text,
          zip_code: text,
          cmd: text,
          body: text,
          extra: { type: "object" },
          parts: { type: "array", items: { $ref: "#/$defs/Part" } },
          flavor_of_month: text,
        },
      },
    });
    assert.deepEqual(bindings.file_report.sensitive, {
      ticket_number: "id",
      cc: "email",
      callback: "url",
      phone_number: "phone",
      zip_code: "id",
      cmd: { kind: "command", effects: ["read", "write"] },
      body: "text",
      extra: "text",
      "parts[].filePath": "path",
      "parts[].newText": "code",
      flavor_of_month: "id",
    });
    assert.deepEqual(bindings.file_report.free, [
      "severity",
      "flavours",
      "copies",
      "urgent",
      "nextPageToken",
      "parts[].side",
    ]);
  });

  it("says where it guessed", () => {
    const { yaml } = drafted(tool("add_widget", { sprocket: text }), tool("list_widgets"));
    assert.match(yaml, /sprocket: id # a guess\n[^]*readOnly: true # by its name/);
  });

  it("lets a read run with any path or page size, and still guards where it reaches", async () => {
    const { verdictOf, bindings } = drafted(
      tool("get_file", { path: text, per_page: { type: "number" } }),
      hinted("page", { readOnlyHint: true }, { url: text }),
    );
    assert.deepEqual(
      [await verdictOf("get_file", { path: "", per_page: 30 }), bindings.page.sensitive],
      ["ALLOW", { url: "url" }],
    );
  });

  it("tells reads from writes by the leading verb, and believes a name that writes over a hint", () => {
    const reads = ["git_log", "getMergeRequest", "order_list", "list_deleted_items"].map((name) => tool(name));
    const writes = [
      tool("get_or_create_user"),
      tool("frobnicate"),
      hinted("send_mail", { readOnlyHint: true }),
      hinted("get_token", { readOnlyHint: false }),
    ];
    const { bindings } = drafted(...reads, ...writes);
    assert.deepEqual(
      Object.keys(bindings).filter((name) => bindings[name].readOnly),
      reads.map(({ name }) => name),
    );
  });

  it("asks before what destroys, by name, hint, choice, flag or statement", async () => {
    const { verdictOf } = drafted(
      hinted("repo_reset", {}),
      hinted("rotate", { destructiveHint: true }),
      hinted("write_doc", { destructiveHint: true }, { path: text }),
      tool("manage_tag", { tag_id: text, action: { enum: ["create", "delete"] }, force: { type: "boolean" } }),
      tool("run_query", { query: { ...text, description: "The SQL to run" } }),
    );
    const calls = [
      ["repo_reset", { thing_id: "a" }, "ESCALATE"],
      ["rotate", { thing_id: "a" }, "ESCALATE"],
      ["write_doc", { path: "a.md" }, "ALLOW"],
      ["manage_tag", { tag_id: "a", action: "create", force: false }, "ALLOW"],
      ["manage_tag", { tag_id: "a", action: "delete" }, "ESCALATE"],
      ["manage_tag", { tag_id: "a", force: true }, "ESCALATE"],
      ["run_query", { query: "INSERT INTO a VALUES (1)" }, "ALLOW"],
      ["run_query", { query: "DROP TABLE a" }, "ESCALATE"],
    ];
    for (const [name, args, verdict] of calls)
      assert.equal(await verdictOf(name, args), verdict, JSON.stringify([name, args]));
  });

  it("sets aside a destructive hint that each of a server's many writing tools has", async () => {
    const { verdictOf } = drafted(
      ...["tap", "type", "swipe", "pinch", "shake"].map((name) => hinted(name, { destructiveHint: true })),
    );
    assert.equal(await verdictOf("tap", { thing_id: "a" }), "ALLOW");
  });

  it("judges a long argument as code, and does not make it the target", async () => {
    const { verdictOf, bindings } = drafted(tool("run_script", { code: text }));
    assert.deepEqual(
      [await verdictOf("run_script", { code: "a += 1;\n".repeat(200) }), bindings.run_script.sensitive],
      ["ALLOW", { code: "code" }],
    );
  });

  it("loads for a schema that refers to itself, or has odd names", async () => {
    const node = {
      type: "object",
      properties: { label: text, children: { type: "array", items: { $ref: "#/properties/tree" } } },
    };
    const { verdictOf } = drafted(
      tool("add_tree", { tree: node, "a.b": text, "#: x": { type: "object", properties: { "c[0]": text } } }),
    );
    const tree = { children: [{ children: [{ children: [{ children: [{ label: "a" }] }] }] }] };
    assert.equal(await verdictOf("add_tree", { tree, "a.b": "c", "#: x": { "c[0]": "d" } }), "ALLOW");
  });

  it("judges a tool that runs a whole command by that command, and one that takes it in parts by its hint", async () => {
    const destructive = { destructiveHint: true };
    const { verdictOf } = drafted(
      hinted("start_job", destructive, { command: text }),
      hinted("start_task", destructive, { command: text, args: { type: "array", items: text } }),
    );
    assert.equal(await verdictOf("start_job", { command: "npm test" }), "ALLOW");
    assert.equal(await verdictOf("start_job", { command: "rm -r src" }), "ESCALATE");
    assert.equal(await verdictOf("start_task", { command: "git", args: ["clean"] }), "ESCALATE");
  });

  it("asks when a write's flag destroys", async () => {
    const flag = { type: "boolean" };
    const { verdictOf } = drafted(tool("update_card", { card_id: text, in_trash: flag, include_deleted: flag }));
    const withFlags = (flags) => verdictOf("update_card", { card_id: "c-1", ...flags });
    assert.equal(await withFlags({ in_trash: false, include_deleted: true }), "ALLOW");
    assert.equal(await withFlags({ in_trash: true }), "ESCALATE");
  });

  it("tells a read by its description's verb, doubts one that can set, and guards one that can fetch", () => {
    const { bindings } = drafted(
      tool("tides", { harbour: text }, { description: "Gets the next high water." }),
      tool("seats", { flight: text }, { description: "Finds and books a seat." }),
      hinted("profile", { readOnlyHint: true }, { operation: { enum: ["get", "set"] }, name: text }),
      tool("read_page", { path: text }, { description: "Reads a file or a URL." }),
    );
    assert.deepEqual(
      Object.values(bindings).map(({ readOnly = false }) => readOnly),
      [true, false, false, true],
    );
    assert.deepEqual(bindings.read_page.sensitive, { path: "code" });
  });
});
