import assert from "node:assert/strict";
import { Director } from "../../extension/workshop/director.ts";
import { AS_WRITTEN } from "../../sandbox/workshop/lesson.ts";

/** A director with "a" open, whose later replays end when the test says so. */
async function directed() {
  const asked = [];
  const director = new Director(
    {
      scenarios: async () => ["a", "b"].map((id) => ({ id, title: id, group: null })),
      lesson: (name, setup) =>
        new Promise((resolve, fail) => asked.push({ answer: () => resolve({ name, setup }), fail })),
      async checkTable(name) {
        if (name === "b") throw new Error("It is gone.");
        return { rows: [{ name }], leftOut: [] };
      },
    },
    () => {},
  );
  const opening = director.open("a");
  asked.pop().answer();
  await opening;
  return { director, asked };
}

describe("the workshop's director", () => {
  it("keeps the latest replay when an earlier one ends after it", async () => {
    const { director, asked } = await directed();
    const [first, second] = [director.flip("origins"), director.flip("attestation")];
    asked[1].answer();
    await second;
    asked[0].answer();
    await first;
    assert.deepEqual(director.state.lesson.setup.locksOff, ["attestation", "origins"]);
  });

  it("opens another scenario as written, and drops the answer for the one before", async () => {
    const { director, asked } = await directed();
    const [flipping, opening] = [director.flip("rules"), director.open("b")];
    for (const { answer } of asked.toReversed()) answer();
    await Promise.all([flipping, opening]);
    assert.deepEqual(director.state.lesson, { name: "b", setup: AS_WRITTEN });
  });

  it("keeps the last replay when an edit cannot be played, and leaves that edit out of the next", async () => {
    const { director, asked } = await directed();
    const editing = director.edit({ public: "maybe" });
    asked[0].fail(new Error("It has to be JSON."));
    await editing;
    assert.equal(director.state.problem, "It has to be JSON.");
    assert.deepEqual(director.state.lesson.setup, AS_WRITTEN);

    const flipping = director.flip("attestsAll");
    asked[1].answer();
    await flipping;
    assert.deepEqual(director.state.lesson.setup, { ...AS_WRITTEN, attestsAll: true });
    assert.equal(director.state.problem, null);
  });

  it("says that an edit is too long, and plays nothing", async () => {
    const { director, asked } = await directed();
    await director.edit({ poison: "x".repeat(20_001) });
    assert.match(director.state.problem, /at most 20000 characters/);
    assert.equal(asked.length, 0);
  });

  it("counts the table's scenarios, and plays no more of them once it is cancelled, even after a save", async () => {
    const [played, counts] = [[], []];
    const director = new Director(
      {
        scenarios: async () => ["a", "b", "c"].map((id) => ({ id, title: id, group: null })),
        lesson: async () => ({}),
        async checkTable(name) {
          played.push(name);
          counts.push(director.state.checksPlayed);
          if (name === "b") director.cancelCheckTable();
          return { rows: [{ name }], leftOut: [] };
        },
      },
      () => {},
    );
    await director.loadCheckTable();
    await director.refresh();
    assert.deepEqual(played, ["a", "b"]);
    assert.deepEqual(counts, [
      { done: 0, total: 3 },
      { done: 1, total: 3 },
    ]);
    assert.deepEqual([director.state.checks, director.state.checksPlayed], [null, undefined]);
  });

  it("names a scenario that the table could not play, and keeps the others", async () => {
    const { director } = await directed();
    await director.loadCheckTable();
    assert.deepEqual(director.state.checks, {
      rows: [{ name: "a", id: "a" }],
      leftOut: [{ name: "b", why: "It is gone." }],
    });
  });
});
