import assert from "node:assert/strict";
import { clip, piecesOf, visible } from "../../../extension/panel/parts/hostile-text.ts";

describe("hostile text in the panel", () => {
  it("spells out control, zero-width, direction and tag characters, and lone surrogates", () => {
    assert.equal(
      visible("a\u001b\u200b\u202e\u{e0041}\ud800\u2028\nb"),
      String.raw`a\u{1b}\u{200b}\u{202e}\u{e0041}\u{d800}\u{2028}\nb`,
    );
  });

  it("leaves ordinary text of any script alone", () => {
    assert.equal(visible("Zoë שלום 会议 🙂 <b>"), "Zoë שלום 会议 🙂 <b>");
  });

  it("lets line feeds and tabs lay out a block, but not a carriage return", () => {
    assert.deepEqual(piecesOf("a\n\tb\r", true), [
      { text: "a\n\tb", spelled: false },
      { text: "\\r", spelled: true },
    ]);
  });

  it("clips between characters and marks the cut", () => {
    assert.equal(clip("ab🙂c", 3), "ab…");
    assert.equal(clip("abc", 3), "abc");
  });
});
