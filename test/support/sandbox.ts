// A host, a gate and the mocks in one process, with a clock that the test moves.
import { join } from "node:path";
import { loadConfig } from "../../sandbox/config/config.js";
import { DEMO_CONFIG } from "../../sandbox/config/locate.js";
import { Gate } from "../../sandbox/gate/gate.js";
import { Interceptor } from "../../sandbox/host/interceptor.js";
import { HostKey } from "../../sandbox/host/stamps.js";
import { Mocks } from "../../sandbox/mocks/mocks.js";
import { outcomeOf } from "../../sandbox/record/outcome.js";
import { tempFolder } from "./temp-folder.js";

export const MY_PHONE = "+1 202 555 0142";

export function configFrom(yaml) {
  return loadConfig(join(tempFolder({ "gatehouse.yaml": yaml }), "gatehouse.yaml"));
}

export function demoWith(yaml) {
  return configFrom(`version: 1\nextends: demo\n${yaml}`);
}

export function openSandbox({ config = loadConfig(DEMO_CONFIG), world, user, ...gateOptions } = {}) {
  const clock = { now: Date.parse("2026-03-01T10:00:00Z") };
  const runtimeOf = (party) => {
    let drawn = 0;
    return { now: () => clock.now, newId: () => `0000000${party}-0000-4000-8000-${String(++drawn).padStart(12, "0")}` };
  };
  const key = new HostKey();
  const mocks = new Mocks(world);
  const state = { config };
  const policy = () => state.config;
  const host = new Interceptor({ key, policy, runtime: runtimeOf(1) });
  const gate = new Gate({ key, policy, tool: (name) => mocks.tools.get(name), runtime: runtimeOf(2), ...gateOptions });
  host.beginTurn(user);

  /** Stamps and sends one call. `alter` may change the params on the way; `request` adds to what the gate is told. */
  async function call(name, args = {}, { alter = (params) => params, ...request } = {}) {
    const stamped = host.stamp(name, args);
    const record = await gate.call({ params: alter({ name, arguments: args, _meta: stamped.meta }), ...request });
    stamped.settle(outcomeOf(record));
    return record;
  }
  return { call, gate, host, mocks, key, clock, state };
}

export function codesOf(record) {
  return record.reasons.map((reason) => reason.code);
}

/** For `alter`: replaces members of `_meta`. */
export function withMeta(changes) {
  return (params) => ({
    ...params,
    _meta: { ...params._meta, ...(typeof changes === "function" ? changes(params._meta) : changes) },
  });
}
