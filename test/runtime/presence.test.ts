import assert from "node:assert/strict";
import { mock } from "node:test";
import { Presence, QUIET_MS } from "../../sandbox/runtime/presence.js";

describe("whether a client over HTTP is still there", () => {
  let changes, presence;
  beforeEach(() => {
    mock.timers.enable({ apis: ["setTimeout"] });
    changes = [];
    presence = new Presence(() => changes.push(presence.isThere));
  });
  afterEach(() => mock.timers.reset());

  it("goes by its last request if it has no stream, as a stateless one", () => {
    presence.heard();
    mock.timers.tick(QUIET_MS - 1);
    presence.heard();
    mock.timers.tick(QUIET_MS - 1);
    assert.deepEqual(changes, [true]);
    mock.timers.tick(1);
    presence.heard();
    assert.deepEqual(changes, [true, false, true]);
  });

  it("goes by its stream if it has one, however quiet it is", () => {
    presence.heard();
    presence.setListening(true);
    mock.timers.tick(2 * QUIET_MS);
    assert.deepEqual(changes, [true]);
    presence.heard();
    presence.setListening(false);
    assert.deepEqual(changes, [true, false]);
  });
});
