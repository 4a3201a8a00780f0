import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { repairSchema } from "../../sandbox/config/repair/repair.js";
import { publishedDefinition } from "../../sandbox/runtime/published-definition.js";

const OPTIONS = { strict: false, logger: false, addUsedSchema: false, validateFormats: false } as const;
const RUNS = {
  seed: Number(process.env.GATEHOUSE_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.GATEHOUSE_FUZZ_RUNS ?? 500),
};

const key = fc.constantFrom("a", "b", "$ref");
const value = fc.constantFrom(null, true, false, 0, 1, 2.5, "", "a", [], ["a"], [1, 1], {}, { a: 1 }, { b: "a" });
const entry = (keywords, given) => fc.tuple(fc.constantFrom(...keywords.split(" ")), given);

function schemas(...odd) {
  return fc.letrec((tie) => ({
    inner: fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, true, false, { type: "string" }), tie("root"), tie("root")),
    root: fc
      .array(
        fc.oneof(
          entry("type", fc.constantFrom("string", "object", "array", ["integer", "null"])),
          entry("minimum maxLength minItems maxContains", fc.nat(2)),
          entry("required enum", fc.uniqueArray(key, { minLength: 1 })),
          entry("$ref", fc.constantFrom("#/properties/a", "#/$defs/a", "#/anyOf/0")),
          entry("pattern format", fc.constantFrom("^\\w$", "a")),
          entry("items contains not if then else additionalProperties", tie("inner")),
          entry("allOf anyOf oneOf prefixItems", fc.array(tie("inner"), { minLength: 1, maxLength: 2 })),
          entry("properties $defs dependentSchemas", fc.dictionary(key, tie("inner"), { noNullPrototype: true })),
          ...odd,
        ),
        { maxLength: 4 },
      )
      .map(Object.fromEntries),
  })).root;
}

describe("a repaired schema", () => {
  const [latest, draft7] = [new Ajv2020(OPTIONS), new Ajv({ ...OPTIONS, validateSchema: false })];
  const compiled = (ajv, schema) => ajv.compile({ $id: "root", ...schema });

  it("can be compiled, whatever was written", function () {
    this.timeout(120_000);
    const keywords =
      "type enum required items additionalItems properties patternProperties dependencies dependentRequired extends " +
      "anyOf not $ref $dynamicRef $recursiveRef $id id $anchor $defs $schema $async nullable exclusiveMinimum multipleOf pattern title";
    const junk = entry(keywords, fc.oneof(value, fc.constantFrom("#", "#a", "#/properties", "#/enum/0", "(")));
    fc.assert(
      fc.property(schemas(junk, junk, junk, junk), (written) => {
        compiled(latest, repairSchema(written, "gate").schema);
        const definition = { name: "a", inputSchema: written, outputSchema: { ...written, type: "object" } };
        const { inputSchema, outputSchema } = publishedDefinition(definition, "a", new Map());
        assert.ok(latest.validate("https://json-schema.org/draft/2020-12/schema", inputSchema), latest.errorsText());
        for (const ajv of [latest, draft7]) compiled(ajv, Object.assign({}, outputSchema, { $id: "root" }));
      }),
      RUNS,
    );
  });

  it("takes each value that a valid schema took", function () {
    this.timeout(120_000);
    const args = fc.array(fc.dictionary(key, value, { noNullPrototype: true }), { minLength: 8 });
    fc.assert(
      fc.property(schemas(), args, (inner, calls) => {
        const written = { properties: { a: inner }, ...inner, type: "object" };
        let taken;
        try {
          const validate = compiled(latest, written);
          taken = calls.filter((call) => validate(call));
        } catch {
          fc.pre(false);
        }
        const validate = compiled(latest, repairSchema(written, "gate").schema);
        assert.deepEqual(
          taken.filter((call) => !validate(call)),
          [],
        );
      }),
      RUNS,
    );
  });

  it("is not used where clients take the definition as it is", () => {
    const schema = {
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      properties: { a: { type: "string", nullable: true }, b: { $ref: "#/properties/a" } },
    };
    const definition = { name: "a", inputSchema: schema, outputSchema: schema, annotations: { other: 1 }, icons: [] };
    assert.equal(publishedDefinition(definition, "a", new Map()), definition);
  });
});
