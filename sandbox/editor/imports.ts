import { importServers } from "../import/import-servers.js";
import type { Emit, Handlers } from "./protocol.js";

/** One import at a time. Cancelling it stops the server that it has started. */
export function importHandlers(trusted: boolean, emit: Emit): Pick<Handlers, "importServers"> {
  let current: AbortController | undefined;
  return {
    importServers({ mcpFile, configFile, text }, cancelled) {
      if (!trusted) throw new Error("Importing starts each server, so it needs a workspace that you trust.");
      current?.abort(new Error("A later import has taken this one's place."));
      current = new AbortController();
      const signal = AbortSignal.any([current.signal, cancelled]);
      const onServer = (server: string): void => emit("importing", { server });
      return importServers(mcpFile, configFile, text, undefined, { signal, onServer });
    },
  };
}
