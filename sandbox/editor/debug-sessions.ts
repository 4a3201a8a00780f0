import { DebugAdapter } from "../debugger/adapter.js";
import { type Debuggable, targetsOf } from "./debug-targets.js";
import type { Emit, Params } from "./protocol.js";

/** The editor's debug sessions, whose messages travel over the sandbox's one channel. */
export function debugSessions(debuggable: Debuggable, emit: Emit): (params: Params<"debug">) => Promise<null> {
  const adapters = new Map<string, DebugAdapter>();
  return async ({ session, message }) => {
    const adapter =
      adapters.get(session) ??
      new DebugAdapter(targetsOf(debuggable), (sent) => emit("debug", { session, message: { ...sent } }));
    adapters.set(session, adapter);
    if (message) await adapter.receive(message);
    else {
      adapter.close();
      adapters.delete(session);
    }
    return null;
  };
}
