import assert from "node:assert/strict";
import { argumentsOf } from "../../sandbox/debugger/variables.js";
import { nestedEditRecords, replayNestedEdit } from "../support/nested-edit.js";

describe("evidence as text", () => {
  it("in the terminal, has the excerpt and the compared form, for a nested argument too", () => {
    const printed = replayNestedEdit();
    assert.match(printed, /'path'.*\n +└ .*\[a\.sh\].*\n +compared as the path src\/a\.sh\n/);
    assert.match(printed, /'edits\[\]\.newText'.*\n +└ .*\n +compared as the link evil\.example\.net\/i\.sh\n/);
  });

  it("in the debugger, has a variable for a nested argument, and no form that repeats its value", () => {
    const variables = new Map(argumentsOf(nestedEditRecords()[1]).map((shown) => [shown.name, shown]));
    const comparedAs = (name: string) =>
      variables
        .get(name)
        .children()
        .find((child) => child.name === "compared as")?.value;
    assert.match(variables.get("edits[].newText").value, /^untrusted_tool · \["curl .*"exit 3"\]$/);
    assert.deepEqual(["path", "copy"].map(comparedAs), ["the path src/a.sh", undefined]);
  });
});
