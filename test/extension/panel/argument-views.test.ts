import assert from "node:assert/strict";
import { argumentViewsOf } from "../../../extension/panel/detail/argument-views.ts";

describe("the arguments in a call's detail", () => {
  it("lists sensitive ones first, and tells an untagged one from an unguarded one", () => {
    const views = argumentViewsOf({
      arguments: { toString: "x", to: "555-0100", body: "hi" },
      consequential: [],
      originTags: { body: "composed" },
      originEvidence: { to: [] },
    });
    assert.deepEqual(
      views?.map(({ name, trace }) => [name, trace?.origin]),
      [
        ["to", null],
        ["body", "composed"],
        ["toString", undefined],
      ],
    );
  });

  it("lists consequential ones in the binding's order", () => {
    const record = {
      arguments: { a: 1, b: 2, c: 3 },
      consequential: ["c", "b"],
      originTags: {},
      originEvidence: { a: [] },
    };
    assert.deepEqual(
      argumentViewsOf(record)?.map(({ name }) => name),
      ["c", "b", "a"],
    );
  });

  it("puts a nested path under its argument, unless an argument has that very name", () => {
    const views = argumentViewsOf({
      arguments: { dryRun: true, edits: [{ newText: "a" }], "edits.old": "b" },
      consequential: [],
      originTags: { "edits[].newText": "composed" },
      originEvidence: { "edits[].newText": [], "edits.old": [] },
    });
    assert.deepEqual(
      views?.map(({ name, inside }) => [name, ...inside.map((part) => `${part.name} ${part.trace.origin}`)]),
      [["edits", "edits[].newText composed"], ["edits.old"], ["dryRun"]],
    );
  });

  it("has no names for malformed arguments", () => {
    for (const given of [null, "text", [1]]) {
      assert.equal(argumentViewsOf({ arguments: given, consequential: [], originTags: {}, originEvidence: {} }), null);
    }
  });
});
