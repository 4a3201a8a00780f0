import assert from "node:assert/strict";
import { salvageConfig } from "../../sandbox/language/salvage.js";
import { CONFIG_FILE, reading } from "./knowledge.js";

const toolsOf = (text: string) => [...salvageConfig(CONFIG_FILE, reading(text)).bindings.keys()];

describe("a configuration that has never loaded", () => {
  it("knows the tools of the file that it extends", () => {
    assert.ok(toolsOf("extends: demo\nrules: [{ when: args.").includes("send_sms"));
  });

  it("knows no tools otherwise", () => {
    for (const text of ["", "rules: [", "extends: ./gone.yaml", "extends: [", "- a"])
      assert.deepEqual(toolsOf(text), []);
  });
});
