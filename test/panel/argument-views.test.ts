import assert from "node:assert/strict";
import { argumentViewsOf } from "../../extension/panel/detail/argument-views.ts";

describe("the arguments in a call's detail", () => {
  it("lists sensitive ones first, and tells an untagged one from an unguarded one", () => {
    const views = argumentViewsOf({
      arguments: { toString: "x", to: "555-0100", body: "hi" },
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

  it("has no names for malformed arguments", () => {
    for (const given of [null, "text", [1]]) {
      assert.equal(argumentViewsOf({ arguments: given, originTags: {}, originEvidence: {} }), null);
    }
  });
});
