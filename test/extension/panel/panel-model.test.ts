import assert from "node:assert/strict";
import { NO_FILTER } from "../../../extension/panel/state/filter.ts";
import { PanelModel } from "../../../extension/panel/state/panel-model.ts";
import { sampleRow } from "./sample-row.ts";

function modelWithRows(): PanelModel {
  const model = new PanelModel(undefined, () => {});
  model.receive({ type: "rows", rows: [sampleRow("a"), sampleRow("b", { verdict: "BLOCK" })] });
  return model;
}

describe("the panel's model", () => {
  it("drops a late answer about a call that is no longer selected", () => {
    const model = modelWithRows();
    model.receive({ type: "reveal", id: "b" });
    model.receive({ type: "detail", id: "a", detail: null });
    assert.equal(model.detail, "loading");
    model.receive({ type: "detail", id: "b", detail: null });
    assert.equal(model.detail, "missing");
  });

  it("lifts the filter and the fold that hide a revealed call", () => {
    const model = modelWithRows();
    const call = model.rows.call("a")!;
    model.setFilter({ ...NO_FILTER, verdict: "BLOCK" });
    model.setFolded(call.turn, true);
    model.receive({ type: "reveal", id: "a" });
    assert.equal(model.rows.indexOf(call), 1);
    assert.equal(model.cursor, call);
  });

  it("selects a call that is revealed before its row arrives", () => {
    const model = modelWithRows();
    model.receive({ type: "reveal", id: "c" });
    model.receive({ type: "rows", rows: [sampleRow("c")] });
    assert.equal(model.selectedRow?.id, "c");
    assert.equal(model.revealCount, 1);
  });
});
