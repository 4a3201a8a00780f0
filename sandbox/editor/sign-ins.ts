// The editor's sign-in. The extension plays the browser's part, so no token leaves this process.
import type { ConfiguredServer } from "../config/servers.js";
import { signOut, targetNamed } from "../mcp/upstream/oauth/accounts.js";
import type { Emit, Handlers } from "./protocol.js";

type SignInHandlers = Pick<Handlers, "signIn" | "reachSignIn" | "signOut">;

/** In an untrusted workspace no configuration with servers is in force, so there is none to name. */
export function signInHandlers(servers: () => readonly ConfiguredServer[], emit: Emit): SignInHandlers {
  const underWay = new Map<string, ((address: string) => void) | null>();
  return {
    async signIn({ server }, cancelled) {
      const target = targetNamed(server, servers());
      if (underWay.has(server)) throw new Error(`A sign-in to "${server}" is under way. Finish it, or cancel it.`);
      underWay.set(server, null);
      const reach = (address: string): Promise<string> =>
        new Promise((reached) => {
          underWay.set(server, reached);
          emit("signInListens", { server, address });
        });
      try {
        const { signIn } = await import("../mcp/upstream/oauth/sign-in.js");
        await signIn(target, { reach, open: (_, link) => emit("signInPage", { server, link }) }, cancelled);
        return { isSignedIn: true };
      } catch (error) {
        if (cancelled.aborted) return { isSignedIn: false };
        throw error;
      } finally {
        underWay.delete(server);
      }
    },
    reachSignIn({ server, address }) {
      underWay.get(server)?.(address);
      return null;
    },
    signOut: async ({ server }) => ({ wasSignedIn: await signOut(targetNamed(server, servers())) }),
  };
}
