// What is kept of a sign-in: one private file for each server's URL, which every gate of this user shares.
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, unwatchFile, watchFile, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { LogInUseError, lockForWriting } from "../../../audit/lock.js";
import { sha256Hex } from "../../../intent/canonical.js";
import type { Secret } from "../../../record/secrets.js";
import { isJsonObject } from "../../../util/json.js";
import { stateHome } from "../../../util/state-home.js";

const VERSION = 1;
/** For one request to a provider. A refresh holds the lock for that long at most. */
export const PROVIDER_TIMEOUT_MS = 20_000;
const LOCK_WAIT_MS = PROVIDER_TIMEOUT_MS + 5000;
const LOCK_RETRY_MS = 25;
const WATCH_INTERVAL_MS = 500;
/** Any other token makes fetch throw an error that quotes it. */
export const FITS_HEADER = /^[!-~][ -~]*$/;

const tokensSchema = z.object({
  access: z.string().regex(FITS_HEADER),
  refresh: z.string().optional(),
  renewAt: z.number().optional(),
});
export type Tokens = z.infer<typeof tokensSchema>;

const sessionSchema = z.object({
  /** New with each sign-in, and the same after a refresh. */
  id: z.string(),
  tokens: tokensSchema,
  /** A secret is here only if the provider gave it out. One from the configuration stays in the environment. */
  client: z.object({
    client_id: z.string(),
    client_secret: z.string().optional(),
    token_endpoint_auth_method: z.string().optional(),
  }),
  /** As at the sign-in, so that a server cannot later have the refresh token sent elsewhere. */
  provider: z.object({ url: z.string(), metadata: z.looseObject({}).optional(), resource: z.string().optional() }),
});
export type Session = z.infer<typeof sessionSchema>;

const storedSchema = z.object({
  session: sessionSchema.optional(),
  /** Why the server last turned a request away, until that is mended. */
  lacks: z.enum(["token", "scope"]).optional(),
  /** What its last 401 said. Some servers ask only at a call, which a sign-in cannot provoke. */
  challenge: z.object({ metadataUrl: z.url().optional(), scope: z.string().optional() }).optional(),
  /** All that it has asked for with a 403. */
  moreScopes: z.string().optional(),
});
export type Stored = z.infer<typeof storedSchema>;

/** Named by a hash, since a URL may hold a key. Its ending is one by which the gate knows a file of keys. */
export function fileFor(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return join(stateHome(), "sign-ins", `${sha256Hex(origin + pathname + search).slice(0, 32)}.key`);
}

/** A damaged file is no sign-in, and the next one replaces it. */
export function readStored(url: string): Stored {
  const found = contentOf(fileFor(url));
  return (found.version === VERSION && storedSchema.safeParse(found).data) || {};
}

/** One change at a time among all processes, since a provider may revoke a refresh token that is used twice. */
export async function changeStored(url: string, change: (stored: Stored) => Stored | Promise<Stored>): Promise<Stored> {
  const file = fileFor(url);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  chmodSync(dirname(file), 0o700);
  const unlock = await lock(file);
  try {
    refuseLaterVersion(url);
    const before = readStored(url);
    const after = storedSchema.parse(await change(before));
    if (Object.keys(after).length === 0) rmSync(file, { force: true });
    else if (JSON.stringify(after) !== JSON.stringify(before)) await replace(file, { version: VERSION, ...after });
    return after;
  } finally {
    unlock();
  }
}

export function refuseLaterVersion(url: string): void {
  const file = fileFor(url);
  if (Number(contentOf(file).version) > VERSION)
    throw new Error(`A later Gatehouse wrote ${file}. Use that one, or delete the file.`);
}

/** Tells of each change by any process, until the function that it returns is called. It keeps no process alive. */
export function watchStored(url: string, changed: (isNewSignIn: boolean) => void): () => void {
  const file = fileFor(url);
  let known = readStored(url).session?.id;
  const listener = (): void => {
    const [before, now] = [known, readStored(url).session?.id];
    known = now;
    changed(now !== undefined && now !== before);
  };
  // Unlike `watch`, this needs no folder to be there yet.
  watchFile(file, { persistent: false, interval: WATCH_INTERVAL_MS }, listener);
  return () => unwatchFile(file, listener);
}

export function secretsOf({ session }: Stored): Secret[] {
  const { access, refresh } = session?.tokens ?? {};
  const named = { access_token: access, refresh_token: refresh, client_secret: session?.client.client_secret };
  return Object.entries(named).flatMap(([name, value]) => (value ? { name, value } : []));
}

function contentOf(file: string): { version?: unknown } {
  try {
    const content: unknown = JSON.parse(readFileSync(file, "utf8"));
    return isJsonObject(content) ? content : {};
  } catch {
    return {};
  }
}

/** In one step, since readers take no lock. */
async function replace(file: string, content: object): Promise<void> {
  const draft = file.replace(/key$/, "new.key");
  writeFileSync(draft, JSON.stringify(content), { mode: 0o600, flush: true });
  for (let tries = 40; ; await sleep(LOCK_RETRY_MS)) {
    try {
      return renameSync(draft, file);
    } catch (error) {
      // Windows refuses while another process reads the file, and a rotated token must not be lost to that.
      if (--tries === 0) throw error;
    }
  }
}

async function lock(file: string): Promise<() => void> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(LOCK_RETRY_MS)) {
    try {
      return lockForWriting(file);
    } catch (error) {
      if (!(error instanceof LogInUseError)) throw error;
      if (Date.now() > deadline)
        throw new Error(`Another process holds ${file}.lock. If no Gatehouse is running, delete that file.`, {
          cause: error,
        });
    }
  }
}
