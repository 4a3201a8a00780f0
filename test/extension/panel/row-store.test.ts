import assert from "node:assert/strict";
import fc from "fast-check";
import { type Filter, NO_FILTER } from "../../../extension/panel/state/filter.ts";
import { RowStore } from "../../../extension/panel/state/row-store.ts";
import type { CallRow } from "../../../sandbox/record/row.ts";
import { sampleRow } from "./sample-row.ts";

function storeOf(rows: Iterable<CallRow>, filter = NO_FILTER, folded: string[] = []): RowStore {
  const store = new RowStore(filter, folded);
  for (const row of rows) store.put(row);
  return store;
}

const linesOf = (store: RowStore) =>
  store.entries.map((entry) => (entry.kind === "turn" ? entry.turnId : entry.row.id));

describe("the panel's row store", () => {
  it("puts a late call under its own turn", () => {
    const store = storeOf([sampleRow("a"), sampleRow("b", { turnId: "t2" }), sampleRow("c")]);
    assert.deepEqual(linesOf(store), ["t1", "a", "c", "t2", "b"]);
  });

  it("keeps one turnId in two conversations apart", () => {
    const conversation = { id: "c2", kind: "replay", label: "again" } as const;
    assert.deepEqual(linesOf(storeOf([sampleRow("a"), sampleRow("b", { conversation })])), ["t1", "a", "t1", "b"]);
  });

  it("replaces a row in its place", () => {
    const store = storeOf([sampleRow("a", { pending: true }), sampleRow("b"), sampleRow("a")]);
    assert.deepEqual(linesOf(store), ["t1", "a", "b"]);
    assert.equal(store.call("a")?.row.pending, false);
  });

  it("adds a row at the end without laying the list out again", () => {
    const store = storeOf([sampleRow("a")]);
    const before = store.entries;
    store.put(sampleRow("b"));
    store.put(sampleRow("c", { turnId: "t2" }));
    assert.equal(store.entries, before);
  });

  it("finds text in the tool, hash, title, origins and search text, and needs every word", () => {
    const found = (text: string) => storeOf([sampleRow("a")], { ...NO_FILTER, text }).matching;
    for (const text of ["SEND_", "b275", "summary", "records", "555-0100", " records  sms "])
      assert.equal(found(text), 1, text);
    for (const text of ["gist", "records gist", ".*"]) assert.equal(found(text), 0, text);
  });

  it("shows what a plain regrouping would, after any rows, filters and folds", () => {
    const verdict = fc.constantFrom("ALLOW" as const, "BLOCK" as const);
    const change = fc.oneof(
      { weight: 4, arbitrary: fc.record({ put: fc.nat(15), verdict }) },
      { weight: 1, arbitrary: fc.record({ filter: fc.option(verdict) }) },
      { weight: 1, arbitrary: fc.record({ fold: fc.nat(15), folded: fc.boolean() }) },
    );
    const property = fc.property(fc.array(change, { maxLength: 60, size: "max" }), (changes) => {
      const store = storeOf([]);
      const rows = new Map<string, CallRow>();
      const folded = new Map<string | null, boolean>();
      let filter: Filter = NO_FILTER;
      for (const step of changes) {
        if ("put" in step) {
          const row = sampleRow(`${step.put}`, { turnId: `t${step.put % 4}`, verdict: step.verdict });
          rows.set(row.id, row);
          store.put(row);
        } else if ("filter" in step) {
          filter = { ...NO_FILTER, verdict: step.filter };
          store.setFilter(filter);
        } else {
          const turn = store.call(`${step.fold}`)?.turn;
          if (!turn) continue;
          store.setFolded(turn, step.folded);
          folded.set(turn.turnId, step.folded);
        }
        const all = [...rows.values()];
        const matching = all.filter((row) => filter.verdict === null || row.verdict === filter.verdict);
        const expected = [...new Set(all.map((row) => row.turnId))].flatMap((turnId) => {
          const ids = matching.filter((row) => row.turnId === turnId).map((row) => row.id);
          return ids.length === 0 ? [] : [turnId, ...(folded.get(turnId) ? [] : ids)];
        });
        assert.deepEqual(linesOf(store), expected);
        assert.equal(store.matching, matching.length);
        for (const { id } of all) assert.equal(store.indexOf(store.call(id)!), expected.indexOf(id));
      }
    });
    fc.assert(property, { seed: 1 });
  });
});
