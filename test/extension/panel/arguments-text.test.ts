import assert from "node:assert/strict";
import { argumentsText, readArguments } from "../../../extension/panel/actions/arguments-text.ts";

describe("arguments as text to edit", () => {
  it("spells out hidden characters, and reads them back unchanged", () => {
    const args = { "k\u200b": "é\u202e\u{e0041}\r\n\u0085😀", list: [1.5, null] };
    const text = argumentsText(args);
    assert.ok(text.includes(String.raw`"é\u202e\udb40\udc41\r\n\u0085😀"`));
    assert.deepEqual(readArguments(text), { arguments: args });
  });

  it("refuses a number that would be rounded, and names its line", () => {
    for (const number of [
      "9007199254740993",
      "-1e16",
      "1e400",
      "1e-400",
      "0.1234567890123456789",
      "1.0000000000000001",
    ])
      assert.ok(readArguments(`{\n"a": [${number}]}`).problem.startsWith(`Line 2: ${number} cannot be sent exactly`));
  });

  it("takes every spelling of an exact number, and any digits in a string", () => {
    const text = String.raw`{"a": [9007199254740991, 0.1, 1.50, 15e-1, 1E3, 0.0, 0e9, 0.0000001], "b": "\" 9007199254740993 {"}`;
    assert.deepEqual(readArguments(text), { arguments: JSON.parse(text) });
  });

  it("refuses a key that comes twice in one object", () => {
    assert.match(readArguments(String.raw`{"to": 1, "b": {"c": 1}, "t\u006f": 2}`).problem, /comes twice/);
    assert.ok(readArguments(`{"a": {"a": "a"}, "b": [{"a": 1}, {"a": 2}]}`).arguments);
  });

  it("refuses what is not one JSON object", () => {
    for (const text of ["", "{a: 1}", '{"a": 1,}']) assert.match(readArguments(text).problem, /not JSON/);
    for (const text of ["[]", "null", "1"]) assert.match(readArguments(text).problem, /one object/);
  });
});
