// Input schemas as servers write them, each with calls that it takes and calls that it does not.
const [text, whole] = [{ type: "string" }, { type: "integer" }];
const draft = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` });

/** A schema with the one argument `a`, and values for that. */
function one(schema, takes, refuses, root = {}) {
  const inputSchema = { type: "object", properties: { a: schema }, ...root };
  return { inputSchema, takes: takes.map((a) => ({ a })), refuses: refuses.map((a) => ({ a })) };
}
const all = (schema, takes, refuses) => ({ inputSchema: { type: "object", ...schema }, takes, refuses });
const pattern = (source, takes, refuses) => one({ ...text, pattern: source }, takes, refuses);

export const UNDERSTOOD = {
  exclusive_flag: one({ minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false }, [1, 5], [0, 6]),
  python_flag: pattern("(?i)^abc$", ["ABC"], ["abd"]),
  python_group: pattern("\\A(?P<n>\\d+)\\Z", ["12"], ["A12Z"]),
  python_word: pattern("^\\w+$", ["José", "東京"], ["é; b"]),
  go_classes: pattern("^[[:alpha:]]\\pL\\z", ["aé"], ["a1"]),
  loose_escape: pattern("^\\p{L}+\\_(?:x)$", ["é_x"], ["p{L}_x"]),
  loose_lookahead: pattern("^(?!x)\\w\\:$", ["a:"], ["x:"]),
  nullable_type: one({ ...text, nullable: true }, ["x", null], [1]),
  nullable_enum: one({ ...text, enum: ["x"], nullable: true }, ["x", null], ["y"]),
  nullable_any_of: one({ anyOf: [text, whole], nullable: true }, ["x", 1, null], [true]),
  nullable_ref: one({ $ref: "#/$defs/text", nullable: true }, ["x", null], [1], { $defs: { text } }),
  nullable_alone: one({ nullable: false, minimum: 1 }, [1], [0]),
  required_flag: all({ properties: { a: { ...text, required: true }, b: { required: false } } }, [{ a: "x" }], [{}]),
  required_undeclared: all({ properties: { a: text }, required: ["b", "b"] }, [{ b: 1 }], [{}, { b: 1, c: 1 }]),
  required_and_closed: all({ properties: {}, required: ["b"], additionalProperties: false }, [{ b: 1 }], [{}]),
  draft_03: all(
    {
      ...draft(3),
      properties: { a: { type: "any" }, b: { divisibleBy: 2 } },
      extends: { properties: { c: text } },
      dependencies: { a: "b" },
    },
    [{ a: [], b: 2, c: "x" }],
    [{ a: 1 }, { b: 3 }, { c: 1 }],
  ),
  draft_04: one({ $ref: "#it" }, [1], ["x"], {
    ...draft(4),
    id: "urn:x:y",
    definitions: { it: { id: "#it", ...whole } },
  }),
  draft_07_beside_ref: one({ $ref: "#/definitions/whole", maximum: 1 }, [2], ["x"], {
    ...draft(7),
    definitions: { whole },
  }),
  draft_2019: all(
    {
      $schema: "https://json-schema.org/draft/2019-09/schema",
      $recursiveAnchor: true,
      properties: { a: { type: "array", items: [whole], additionalItems: false }, next: { $recursiveRef: "#" } },
    },
    [{ next: { a: [1] } }],
    [{ next: { a: [1, 2] } }],
  ),
  ref_into_tuple: one({ items: [whole, { $ref: "#/properties/a/items/0" }] }, [[1, 2]], [[1, "x"]]),
  ref_into_components: one({ $ref: "#/components/N" }, [1], [0], {
    components: { N: { minimum: 0, exclusiveMinimum: true } },
  }),
  ref_escaped: all(
    { $ref: "#/$defs/Page%3CA%20b%3E", $defs: { "Page<A b>": { properties: { a: whole } } } },
    [{ a: 1 }],
    [{ a: "x" }, { b: 1 }],
  ),
  same_id: all(
    { properties: { a: { $id: "x", ...text }, b: { $id: "x", ...whole } } },
    [{ a: "x", b: 1 }],
    [{ b: "" }],
  ),
  pointer_id: one({ $id: "#/properties/a", ...text }, ["x"], [1]),
  capital_type: one({ type: "STRING" }, ["x"], [1], { type: "OBJECT" }),
  no_root_type: one(text, ["x"], [1], { type: undefined }),
  repeated_enum: one({ type: ["string", "string"], enum: ["x", "x"] }, ["x"], ["y"]),
  cents: one({ multipleOf: 0.01 }, [19.99, 0.07, 123_456_789.07, 0], [0.015]),
  nulls: one({ ...text, enum: null, format: null, items: null, description: null }, ["x"], [1], { required: null }),
  php_maps: one({ type: "object", properties: [] }, [{}], [1]),
  formats_apart: one({ oneOf: ["date", "date-time"].map((format) => ({ ...text, format })) }, ["2030-01-01"], [1]),
  asynchronous: one(text, ["x"], [1], { $async: true }),
  flag_schemas: all({ properties: { a: true, b: false } }, [{ a: 1 }], [{ b: 1 }]),
  bare_list: one({ type: "array" }, [[1]], [1]),
  alternatives: all(
    {
      oneOf: [
        { properties: { kind: { const: "a" }, a: whole }, required: ["kind", "a"] },
        { properties: { kind: { const: "b" }, b: { $ref: "#/oneOf/0/properties/a" } }, required: ["kind", "b"] },
      ],
    },
    [{ kind: "b", b: 1 }],
    [{ kind: "a", b: 1 }],
  ),
};

const unknown = { $ref: "#/$defs/Gone" };

export const PARTLY_UNDERSTOOD = {
  dangling_ref: one({ ...unknown, ...text }, ["x"], [1]),
  dangling_unused: one(text, ["x"], [1], { $defs: { unused: unknown } }),
  dangling_root: all({ allOf: [unknown], properties: { a: text } }, [{ b: 1 }], [{ a: 1 }]),
  remote_ref: one({ $ref: "https://schemas.invalid/a.json", minimum: 1 }, [1, "x"], [0]),
  endless_ref: one({ $ref: "#/properties/a", ...text }, ["x"], [1]),
  unknown_type: one({ type: "int", minimum: 1 }, [1], [0]),
  type_for_schema: all({ properties: { a: "string", b: whole } }, [{ a: "x" }], [{ b: "x" }]),
  empty_enum: one({ ...text, enum: [] }, ["x"], [1]),
  quoted_bound: one({ ...whole, maximum: "5" }, [1], ["x"]),
  verbose_pattern: pattern("(?x) a  b", ["ab"], [1]),
  python_count: pattern("^a{,3}$", ["aa"], [1]),
  rust_classes: pattern("^[a-z&&[^b]]$", ["a"], [1]),
  unknown_names: one({ patternProperties: { "(?x) a": whole }, additionalProperties: false }, [{ a: 1 }], []),
  under_not: one({ ...text, not: unknown }, ["x"], [1]),
  under_one_of: one(
    {
      oneOf: [
        { ...text, ...unknown },
        { ...text, maxLength: 1 },
      ],
    },
    ["x"],
    [1],
  ),
  under_if: one(JSON.parse('{"if":{"type":"int"},"then":{"const":1},"else":{"const":"x"}}'), [1, "x"], [2]),
  under_not_by_ref: one({ not: { $ref: "#/$defs/odd" } }, ["x"], [], { $defs: { odd: { type: "odd" } } }),
};

export const WILD = { ...UNDERSTOOD, ...PARTLY_UNDERSTOOD };
