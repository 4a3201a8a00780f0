// Which of a configuration's servers a person can sign in to, and how each stands. It loads nothing of the SDK.
import { existsSync } from "node:fs";
import { type ConfiguredServer, takesSignIn } from "../../../config/servers.js";
import type { Secret } from "../../../record/secrets.js";
import { suggest } from "../../../util/nearest.js";
import { InputError, unlessBroken } from "../../../yaml/problem.js";
import { type HttpLaunch, type SignInSettings, launchOf } from "../launch.js";
import { loginCommand } from "./sign-in-error.js";
import { changeStored, fileFor, readStored } from "./store.js";

export interface SignInTarget extends HttpLaunch {
  signIn: SignInSettings;
  secrets: Secret[];
}

/** Throws an InputError that says why, if this is no server to sign in to. */
export function targetNamed(name: string, servers: readonly ConfiguredServer[]): SignInTarget {
  const server = servers.find((candidate) => candidate.name === name);
  const names = servers.map((known) => known.name);
  if (!server) throw new InputError(`No server is named "${name}". ${suggest(name, names)}`.trim());
  const { how, secrets } = launchOf(server);
  if (!("url" in how)) throw new InputError(`"${name}" is run by a command. Only a server with a url takes a sign-in.`);
  if (!how.signIn) throw new InputError(`"${name}" has its own Authorization header. Remove that to sign in.`);
  return { ...how, signIn: how.signIn, secrets };
}

/** False if there was no sign-in to forget. */
export async function signOut({ url }: SignInTarget): Promise<boolean> {
  const wasSignedIn = readStored(url).session !== undefined;
  if (existsSync(fileFor(url))) await changeStored(url, () => ({}));
  return wasSignedIn;
}

/** Undefined for a server that takes no sign-in. `problem` is why it is not running. */
export function signInState(
  server: ConfiguredServer,
  problem: string | undefined,
): { isSignedIn: boolean; isNeeded: boolean } | undefined {
  const target = takesSignIn(server.entry) ? unlessBroken(() => targetNamed(server.name, [server])) : undefined;
  if (!target) return undefined;
  const { session, lacks } = readStored(target.url);
  return { isSignedIn: session !== undefined, isNeeded: problem?.includes(loginCommand(server.name)) ?? !!lacks };
}
