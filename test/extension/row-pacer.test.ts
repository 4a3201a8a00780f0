import assert from "node:assert/strict";
import { RowPacer } from "../../extension/views/row-pacer.js";
import { eventually } from "../support/eventually.js";
import { sampleRow } from "./panel/sample-row.js";

describe("the pace of rows to the panel", () => {
  it("holds rows back only after a burst, and loses none", async () => {
    const sizes = [];
    const pacer = new RowPacer((rows) => sizes.push(rows.length));
    const add = (length) => pacer.add(Array.from({ length }, (_, n) => sampleRow(`${n}`)));
    for (const length of [1, 2, 100, 3, 4]) add(length);
    assert.deepEqual(sizes, [1, 2, 100]);
    pacer.flush();
    add(5);
    assert.deepEqual(sizes, [1, 2, 100, 7]);
    await eventually(() => assert.deepEqual(sizes, [1, 2, 100, 7, 5]));
  });
});
