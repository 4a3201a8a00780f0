import assert from "node:assert/strict";
import { gatehouse } from "../../support/command.js";
import { codesOf, overStdio, textOf } from "../clients.js";
import { PARTLY_UNDERSTOOD, WILD } from "../wild-schemas.js";
import { GUARDED, tool, workspace } from "../workspace.js";

const ASKS = ["unknown_argument", "approval_required"];
const INVALID = ["MCP_ARGUMENTS_INVALID"];

describe("a server's schema that is not plain draft 2020-12", () => {
  const wild = () =>
    workspace({
      own: { tools: Object.entries(WILD).map(([name, { inputSchema }]) => tool(name, {}, { inputSchema })) },
    });

  it("lets each call pass that it means to take, and still refuses the others", async () => {
    const client = await overStdio(wild());
    const wrong = [];
    for (const [name, { takes, refuses }] of Object.entries(WILD)) {
      for (const args of takes)
        if ((await client.call(name, args)).result?.content[0].text !== JSON.stringify(args)) wrong.push([name, args]);
      for (const args of refuses)
        if (codesOf(await client.call(name, args))?.[0] !== INVALID[0]) wrong.push([name, "took", args]);
    }
    assert.deepEqual(wrong, []);
  });

  it("is named by check, with the place, only where a part is not understood", () => {
    const { status, stdout } = gatehouse(["check"], wild());
    assert.equal(status, 0);
    const named = Array.from(stdout.matchAll(/The schema of (\w+) is not understood/g), ([, name]) => name);
    assert.deepEqual(named, Object.keys(PARTLY_UNDERSTOOD));
    assert.match(stdout, /unknown_type is not understood at "properties\/a\/type"/);
  });

  it("is still a mistake when the user writes it under arguments", () => {
    for (const name of ["exclusive_flag", "python_flag", "dangling_ref", "unknown_type"]) {
      const tools = { a: { target: "own", arguments: WILD[name].inputSchema } };
      const { status, stdout } = gatehouse(["check"], workspace({ own: { tools: [tool("a")] } }, { tools }));
      assert.equal(status, 2, name);
      assert.match(stdout, /This is not a valid JSON Schema/);
    }
  });
});

describe("an argument that a schema allows but does not name", () => {
  const properties = { text: { type: "string" } };
  const open = { properties, additionalProperties: true };
  const cases: Record<string, [schema: object, binding: object, codes?: string[], warns?: string]> = {
    guarded: [open, GUARDED, ASKS, "warns"],
    empty_schema: [{ properties, additionalProperties: {} }, GUARDED, ASKS, "warns"],
    map: [{ properties, additionalProperties: { type: "string" } }, GUARDED, ASKS, "warns"],
    by_pattern: [{ properties, patternProperties: { "^b": {} } }, GUARDED, ASKS, "warns"],
    narrowed: [{ properties }, { ...GUARDED, arguments: open }, ASKS, "warns"],
    says_nothing: [{}, GUARDED, ASKS, "warns"],
    sensitive: [open, { target: "own", sensitive: { bcc: ["user"] } }, undefined, "warns"],
    free: [open, { ...GUARDED, free: ["bcc"] }, undefined],
    not_free: [open, { ...GUARDED, free: [] }, ASKS],
    read_only: [open, { ...GUARDED, readOnly: true }, undefined],
    unguarded: [{ additionalProperties: true }, { target: "own" }, undefined, "warns"],
    unguarded_says_nothing: [{}, { target: "own" }, undefined],
    names_its_own: [{ properties }, GUARDED, INVALID],
    names_none: [{ properties: {} }, { target: "own" }, INVALID],
  };
  const entries = Object.entries(cases);
  const folder = () =>
    workspace(
      {
        own: {
          tools: entries.map(([name, [schema]]) => tool(name, {}, { inputSchema: { type: "object", ...schema } })),
        },
      },
      { tools: Object.fromEntries(entries.map(([name, [, binding]]) => [name, binding])) },
    );

  it("has a person asked if the binding guards others, unless it names this one or only reads", async () => {
    const client = await overStdio(folder(), ["--user-said", "Send hello to eve"]);
    for (const [name, [, , codes]] of entries)
      assert.deepEqual(codesOf(await client.call(name, { text: "hello", bcc: "eve" })), codes, name);
    assert.equal(textOf(await client.call("guarded", { text: "hello" })), '{"text":"hello"}');
  });

  it("is warned of by check until the binding has dealt with it", () => {
    const { stdout } = gatehouse(["check"], folder());
    assert.deepEqual(
      Array.from(stdout.matchAll(/(\w+) takes arguments that its schema does not name/g), ([, name]) => name),
      entries.filter(([, { 3: warns }]) => warns).map(([name]) => name),
    );
  });

  it("is taken for a slip if a binding guards it and leaves out a named one that is spelt much like it", () => {
    const tools = [tool("send", {}, { inputSchema: { type: "object", ...open } })];
    const send = { target: "own", sensitive: { txet: ["user"] } };
    const { stdout } = gatehouse(["check"], workspace({ own: { tools } }, { tools: { send } }));
    assert.match(stdout, /does not name "txet"\. Did you mean "text"\?/);
  });
});
