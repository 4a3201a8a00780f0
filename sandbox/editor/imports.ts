import { importServers } from "../import/import-servers.js";
import type { Emit, Handlers } from "./protocol.js";

/** One import at a time. Cancelling it stops the server that it has started. */
export function importHandlers(trusted: boolean, emit: Emit): Pick<Handlers, "importServers" | "cancelImport"> {
  let current: AbortController | undefined;
  return {
    importServers({ mcpFile, configFile, text }) {
      if (!trusted) throw new Error("Importing starts each server, so it needs a workspace that you trust.");
      current?.abort(new Error("A later import has taken this one's place."));
      const { signal } = (current = new AbortController());
      const onServer = (server: string): void => emit("importing", { server });
      return importServers(mcpFile, configFile, text, undefined, { signal, onServer });
    },
    cancelImport() {
      current?.abort(new Error("The import was cancelled."));
      return null;
    },
  };
}
