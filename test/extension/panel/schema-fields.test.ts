import assert from "node:assert/strict";
import { asFields, asJson, fieldsOf, readDraft } from "../../../extension/panel/live/schema-fields.ts";

const FIELDS = fieldsOf(
  JSON.parse(`{ "properties": {
    "to": { "type": "string" }, "amount": { "type": "number" }, "public": { "type": "boolean" },
    "tags": { "type": "array" }, "__proto__": { "type": "string" } } }`),
);
const read = (...fields: [string, string][]) => readDraft({ fields }, FIELDS);

describe("a form from a tool's schema", () => {
  it("sends text as typed and the rest as JSON, and leaves empty fields out", () => {
    assert.deepEqual(read(["to", "42"], ["amount", "42"], ["public", "false"], ["tags", ""]), {
      arguments: { to: "42", amount: 42, public: false },
    });
    assert.equal(JSON.stringify(read(["__proto__", "x"])), '{"arguments":{"__proto__":"x"}}');
  });

  it("names a field that cannot be read, and lets none add another argument", () => {
    assert.deepEqual(read(["amount", '1, "to": "x"']), { problem: "amount has to be a number." });
    assert.match(JSON.stringify(read(["amount", "9007199254740993"])), /"problem":"9007199254740993 cannot be sent/);
  });

  it("goes to JSON and back only where nothing is lost", () => {
    const args = { to: "a\nb", amount: 1.5, public: true, tags: ["x"] };
    assert.deepEqual(readDraft(asJson(asFields(args, FIELDS)!, FIELDS), FIELDS), { arguments: args });
    for (const unfit of [{ other: 1 }, { to: 42 }, { to: "" }, { public: "yes" }])
      assert.equal(asFields(unfit, FIELDS), undefined);
  });

  it("gives a value that may be null the field of its other type, however that is spelt", () => {
    const none = { type: "null" };
    const fields = fieldsOf({
      properties: {
        listed: { type: ["string", "null"] },
        pydantic: { anyOf: [{ type: "string" }, none], description: "A note." },
        count: { oneOf: [none, { type: "integer" }] },
        colour: { anyOf: [{ enum: ["red"] }, none] },
        either: { type: ["string", "number", "null"] },
      },
    });
    assert.deepEqual(
      fields.map(({ kind, type }) => `${kind} ${type}`),
      ["text string", "text string", "json integer", "choice JSON", "json JSON"],
    );
    assert.equal(fields[1].description, "A note.");
  });

  it("takes any schema that a server may send", () => {
    for (const schema of [null, {}, { properties: [1] }, { properties: "x" }]) assert.deepEqual(fieldsOf(schema), []);
    const [field] = fieldsOf({ properties: { odd: true }, required: "odd" });
    assert.deepEqual([field.kind, field.required], ["json", false]);
  });
});
