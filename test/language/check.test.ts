import assert from "node:assert/strict";
import { pathsInResult } from "../../sandbox/config/result-paths.js";
import { checkConfig } from "../../sandbox/language/check.js";
import { structuredResult, textResult } from "../../sandbox/record/answer.js";
import { gatehouse } from "../support/command.js";
import { eventually } from "../support/eventually.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder } from "../support/temp-folder.js";
import { CONFIG_FILE, EDIT_FILE, providedTool, reading } from "./knowledge.js";

const configOf = (tool: string, binding: string) =>
  `version: 1\ntools:\n  ${tool}: { target: a, ${binding} }\nrules: [{ id: all, verdict: ALLOW }]\n`;

function problems(binding: string, tool = EDIT_FILE, results = []) {
  return checkConfig(CONFIG_FILE, {
    read: reading(configOf(tool.name, binding)),
    provided: () => [tool],
    results: () => new Map([[tool.name, results.flatMap(pathsInResult)]]),
  });
}
const told = (...given: Parameters<typeof problems>) =>
  problems(...given)
    .map(({ severity, message }) => `${severity}: ${message}`)
    .join("\n");

describe("the names under sensitive and free", () => {
  const cases: [string, string, RegExp][] = [
    [
      "a guarded part of a free argument is sound",
      'sensitive: { "edits[].newText": code }, free: [path, edits, dryRun]',
      /^$/,
    ],
    [
      "a misspelt nested path is one error",
      'sensitive: { "edits[].newTxt": code }, free: [path, "edits[].oldText", dryRun]',
      /^error: .*Did you mean "edits\[\]\.newText"\?$/,
    ],
    [
      "a malformed path is an error",
      'sensitive: { "edits[.newText": code }',
      /^error: .* is not a path\. Write it like .*$/,
    ],
    [
      "a free name that the tool lacks is a warning",
      "free: [path, edits, dryRun, colour]",
      /^warning: edit_file has no argument "colour".*$/,
    ],
    [
      "a name in both is a warning",
      "sensitive: { path: path }, free: [path, edits, dryRun]",
      /^warning: "path" is both free and sensitive.*$/,
    ],
    [
      "so is a free part of a sensitive argument",
      'sensitive: { edits: text }, free: [path, "edits[].oldText", dryRun]',
      /^warning: .*the sensitive "edits" covers it.*$/,
    ],
    [
      "an argument in neither is a warning",
      "free: [edits, dryRun]",
      /^warning: .*"path" that is neither sensitive nor free.*$/,
    ],
  ];
  for (const [what, binding, expected] of cases) it(what, () => assert.match(told(binding), expected));

  it("an argument may have brackets or a dot in its own name", () => {
    assert.equal(told('sensitive: { "ids[0]": id }, free: [a.b]', providedTool("odd", "ids[0]", "a.b")), "");
  });
});

describe("a path under returns", () => {
  const text = { type: "string" };
  const orders = { type: "array", items: { type: "object", properties: { id: text } } };
  const outputSchema = { type: "object", properties: { phone: text, orders, extra: { type: "object" } } };
  const plain = providedTool("lookup");
  const meant = (field: string, tool, ...results) =>
    problems(`returns: { "${field}": records }`, tool, results).map(({ replacement }) => replacement);

  it("is held against the output schema", () => {
    const tool = { ...plain, outputSchema };
    assert.deepEqual(meant("fone", tool), ["phone"]);
    assert.deepEqual(meant("orders.id", tool), ['"orders[].id"']);
    assert.deepEqual(meant("nickname", tool), [undefined]);
    for (const field of ["$", "*", "phone", "orders", "orders[].*", "extra.any.thing"])
      assert.deepEqual(meant(field, tool, structuredResult({ phones: 1 })), [], field);
    assert.deepEqual(
      meant("nickname", { ...plain, outputSchema: { ...outputSchema, additionalProperties: true } }),
      [],
    );
  });

  it("is held against results where there is none, in JSON or YAML", () => {
    const data = { customerId: 1, phone: "1", orders: [{ total: 1 }] };
    const yaml = textResult("customerId: 1\nphone: '1'\norders:\n  - total: 1");
    for (const result of [structuredResult(data), textResult(JSON.stringify(data)), yaml]) {
      assert.deepEqual(
        ["customer_id", "phnoe", "order[].totl", "orders.total"].flatMap((field) => meant(field, plain, result)),
        ["customerId", "phone", '"orders[].total"', '"orders[].total"'],
      );
    }
  });

  it("raises no alarm for a field that is optional, empty, or absent from an error", () => {
    const result = structuredResult({ date: 1, bcc: 1, line2: 1, orders: [], phone: null, phones: ["1"] });
    for (const field of ["name", "cc", "line1", "orders[].id", "phone"])
      assert.deepEqual(meant(field, plain, result), [], field);
    assert.deepEqual(meant("phone", plain, textResult('{"phones":1}', { isError: true })), []);
    assert.deepEqual(meant("phone", plain, structuredResult({ phones: 1 }), structuredResult({ phone: 1 })), []);
    assert.equal(told("returns: { phone: records, phones: records }", plain, [structuredResult({ phones: 1 })]), "");
  });

  const FILES = {
    "gatehouse.yaml": configOf("get_my_profile", "returns: { phnoe: records }"),
    "a.scenario.yaml": 'version: 1\nturns:\n  - steps: [{ call: get_my_profile, result: { phone: "1" } }]',
  };

  it("is held against a scenario's results by check and replay", () => {
    const expected = /^gatehouse\.yaml:3:43: warning: No result of get_my_profile .* Did you mean "phone"\?$/m;
    const cwd = tempFolder(FILES);
    assert.match(gatehouse(["check"], { cwd }).stdout, expected);
    assert.match(gatehouse(["replay"], { cwd }).stderr, expected);
  });

  it("gets the paths of recent results in the editor, without a reload", async () => {
    let heard;
    const sandbox = await startSandbox(tempFolder(FILES), (events) =>
      events.on("config", (config) => (heard = config)),
    );
    try {
      await sandbox.request("callTool", { tool: "get_my_profile", arguments: {} });
      await eventually(() => assert.ok(new Map(heard.resultPaths).get("get_my_profile").includes("phone")));
    } finally {
      sandbox.close();
    }
  });
});
