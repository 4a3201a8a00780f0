import assert from "node:assert/strict";
import canonicalize from "canonicalize";
import fc from "fast-check";
import { digestArguments, intentCanonical, jcs } from "../../sandbox/intent/canonical.js";

describe("canonical bytes", () => {
  it("agree with an independent RFC 8785 implementation", () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: "grapheme" }), (value) => assert.equal(jcs(value), canonicalize(value))),
      { seed: 8785, numRuns: 500 },
    );
  });

  it("put array-index keys first in the intent, and only there", () => {
    const value = { b: 1, 10: 2, 9: 3, "-1": 4, "01": 5, 4_294_967_295: 6 };
    assert.equal(intentCanonical(value), '{"9":3,"10":2,"-1":4,"01":5,"4294967295":6,"b":1}');
    assert.equal(jcs(value), '{"-1":4,"01":5,"10":2,"4294967295":6,"9":3,"b":1}');
  });

  it("write -0 as 0, and do not normalize text", () => {
    assert.equal(jcs({ n: -0 }), '{"n":0}');
    assert.notEqual(digestArguments({ name: "\u00e9" }), digestArguments({ name: "e\u0301" }));
  });
});
