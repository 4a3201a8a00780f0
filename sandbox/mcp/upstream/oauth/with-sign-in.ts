// Puts the stored token on each request to a server. It never opens a browser.
import type { Secret } from "../../../record/secrets.js";
import type { HttpLaunch } from "../launch.js";
import { type Stored, changeStored, readStored, secretsOf } from "./store.js";

/** It brings the SDK with it. */
const refusals = () => import("./refusals.js");

/**
 * After a 401 it refreshes the token and repeats the request once, so a body has to be one that can be sent twice.
 * It rejects with a `SignInError` where a person has to act. `conceal` gets each secret before a server can echo it.
 */
export function withSignIn(
  send: typeof fetch,
  { url, signIn }: HttpLaunch,
  conceal: (secrets: Secret[]) => void,
): typeof fetch {
  if (!signIn) return send;
  const { origin } = new URL(url);
  let concealed: string | undefined;

  return async (input, init) => {
    if (new URL(input instanceof Request ? input.url : input).origin !== origin) return send(input, init);
    const sendWith = (stored: Stored): Promise<Response> => {
      const token = stored.session?.tokens.access;
      const headers = new Headers(init?.headers);
      if (token !== undefined) headers.set("authorization", `Bearer ${token}`);
      if (token !== concealed) conceal(secretsOf(stored));
      concealed = token;
      return send(input, { ...init, headers, redirect: "manual" });
    };

    let stored = readStored(url);
    // A goodbye is not waited for, and a refresh that is cut off loses a rotated token.
    if (init?.method === "DELETE") return sendWith(stored);
    const { refresh, renewAt = Infinity } = stored.session?.tokens ?? {};
    // If this fails, the old token may still be good.
    if (refresh && renewAt <= Date.now())
      stored = await (await refusals()).renewed(url, signIn, stored).catch(() => readStored(url));

    let response = await sendWith(stored);
    if (response.status === 401) {
      stored = await (await refusals()).afterUnauthorized(url, signIn, stored, response);
      response = await sendWith(stored);
    }
    if (response.status === 401 || response.status === 403)
      await (await refusals()).explainRefusal(url, signIn, stored, response);
    else if (response.ok && stored.session && stored.lacks === "token")
      changeStored(url, (now) => (now.session && now.lacks === "token" ? { ...now, lacks: undefined } : now)).catch(
        () => {},
      );
    return response;
  };
}
