import assert from "node:assert/strict";
import { mock } from "node:test";
import { Sessions } from "../../../sandbox/mcp/server/http/sessions.js";
import { GateTransport } from "../../../sandbox/mcp/server/transport.js";

const HOUR_MS = 3_600_000;
const message = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields });

describe("a call's signal", () => {
  it("does not fire for a later call that is cancelled", async () => {
    const aborted = [];
    const transport = new GateTransport(
      {
        request: ({ id, signal }) =>
          new Promise((resolve) => {
            signal.addEventListener("abort", () => resolve(void aborted.push(id)));
            if (id === 1) resolve({ result: {} });
          }),
      },
      () => {},
    );
    await transport.receive(message({ id: 1, method: "tools/call" }));
    const second = transport.receive(message({ id: 2, method: "tools/call" }));
    await transport.receive(message({ method: "notifications/cancelled", params: { requestId: 2 } }));
    await second;
    assert.deepEqual(aborted, [2]);
  });
});

describe("an HTTP session", () => {
  beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
  afterEach(() => mock.timers.reset());

  it("ends after eight hours with no request, unless its client still listens", async () => {
    let closed = 0;
    const sessions = new Sessions(() => ({ close: async () => (closed += 1) }));
    const [abandoned, used, listening] = [sessions.begin(), sessions.begin(), sessions.begin()];
    sessions.use(listening).stream = { end() {} };
    mock.timers.tick(7 * HOUR_MS);
    sessions.use(used);
    mock.timers.tick(2 * HOUR_MS);
    assert.deepEqual(
      [abandoned, used, listening].map((id) => sessions.use(id) !== undefined),
      [false, true, true],
    );
    assert.equal(closed, 1);
  });
});
