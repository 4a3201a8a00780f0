import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { packageFile } from "../../sandbox/package-files.js";
import { REASONS } from "../../sandbox/record/reasons.js";

describe("the list of reasons", () => {
  it("has a row in docs/denials.md for each code", () => {
    const page = readFileSync(packageFile("docs/denials.md"), "utf8");
    assert.deepEqual(
      Object.keys(REASONS).filter((code) => !new RegExp(`^\\| *\`${code}\` *\\|`, "m").test(page)),
      [],
    );
  });
});
