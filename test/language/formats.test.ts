import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { parse } from "yaml";
import { BUILT_IN_SCENARIOS, DEMO_CONFIG, findScenarios } from "../../sandbox/config/locate.js";
import { FORMAT_NAMES, type Format, jsonSchemaOf } from "../../sandbox/language/formats.js";
import { packageFile } from "../../sandbox/package-files.js";

const ajv = new Ajv({ strict: false });
const fits = (format: Format, text: string) => ajv.validate(jsonSchemaOf(format), parse(text));

describe("the JSON Schemas", () => {
  it("take the built-in files", () => {
    assert.ok(fits("gatehouse", readFileSync(DEMO_CONFIG, "utf8")), ajv.errorsText());
    for (const file of findScenarios(BUILT_IN_SCENARIOS))
      assert.ok(fits("scenario", readFileSync(file, "utf8")), `${file}: ${ajv.errorsText()}`);
  });

  it("forgive what Gatehouse forgives", () => {
    const text = 'version: "1"\nx-mine: 1\ntools:\nhost:\ndenials: Result\nrules: [{ id: a, verdict: allow }]';
    assert.ok(fits("gatehouse", text), ajv.errorsText());
    assert.ok(
      fits("scenario", "version: 1\nturns: [{ steps: [{ call: a, args: , expect: block }] }]"),
      ajv.errorsText(),
    );
  });

  it("refuse what Gatehouse refuses", () => {
    for (const rest of ["rule: []", "rules: [{ id: a, verdict: allowed }]", "rules: [{ id: a }]", "tools: { a: {} }"])
      assert.ok(!fits("gatehouse", `version: 1\n${rest}`), rest);
    for (const text of ["version: 2", "rules: []"]) assert.ok(!fits("gatehouse", text), text);
  });

  it("are built to where the manifest points", () => {
    const read = (file: string) => JSON.parse(readFileSync(packageFile(file), "utf8"));
    const built = read("package.json").contributes.yamlValidation.map(({ url }) => read(url));
    assert.deepEqual(built, FORMAT_NAMES.map(jsonSchemaOf));
  });
});
