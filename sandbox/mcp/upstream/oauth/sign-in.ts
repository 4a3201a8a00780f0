// The one time that a person is needed: from the server's metadata, by way of the browser, to a stored token.
import { randomUUID } from "node:crypto";
import {
  type FetchLike,
  LATEST_PROTOCOL_VERSION,
  type OAuthClientProvider,
  type OAuthTokens,
  auth,
  computeScopeUnion,
  discoverOAuthServerInfo,
} from "@modelcontextprotocol/client";
import manifest from "../../../../package.json" with { type: "json" };
import { Secrets } from "../../../record/secrets.js";
import { untilAborted } from "../../../util/signals.js";
import { clip, messageOf, visible } from "../../../util/text.js";
import type { SignInTarget } from "./accounts.js";
import { Callback } from "./callback.js";
import { askProvider, challengeIn, tokensFrom } from "./provider.js";
import { type Session, type Stored, changeStored, readStored, refuseLaterVersion } from "./store.js";

const WAIT_MINUTES = 10;
const LOOPBACK = /^(?:127(?:\.\d+){3}|\[::1\]|(?:.+\.)?localhost)$/;

export interface Browser {
  /** The address at which it reaches this one, if it runs on another machine. */
  reach?(address: string): Promise<string>;
  /** `shortLink` leads to `page`, and has nothing in it that could be escaped wrongly on the way. */
  open(page: string, shortLink: string): void;
}

/** The sign-in that was there before stays until this one has succeeded. */
export async function signIn(target: SignInTarget, browser: Browser, cancelled?: AbortSignal): Promise<void> {
  const { server, callbackPort } = target.signIn;
  const late = AbortSignal.timeout(WAIT_MINUTES * 60_000);
  const signal = AbortSignal.any([late, ...(cancelled ? [cancelled] : [])]);
  let callback: Callback | undefined;
  try {
    requireTls(new URL(target.url), "Its url");
    refuseLaterVersion(target.url);
    callback = await Callback.open(callbackPort);
    const session = await untilAborted(authorize(target, callback, browser, signal), signal);
    await changeStored(target.url, ({ challenge, moreScopes }) => ({ session, challenge, moreScopes }));
    callback.close(`Gatehouse is signed in to "${server}". You can close this page.`);
  } catch (error) {
    const stopped = late.aborted ? `Nobody signed in within ${WAIT_MINUTES} minutes.` : "It was cancelled.";
    const why = signal.aborted ? stopped : new Secrets(target.secrets).concealText(wordsFor(error));
    const message = `Could not sign in to "${server}". ${visible(clip(why, 500))}`;
    callback?.close(message);
    throw new Error(message, { cause: error });
  }
}

/** Whether it has turned a request away, or turns a greeting away now. */
export async function asksForSignIn(target: SignInTarget): Promise<boolean> {
  const { session, lacks } = readStored(target.url);
  return lacks !== undefined || (!session && (await greet(target, fetchFor(target))).status === 401);
}

async function authorize(
  target: SignInTarget,
  callback: Callback,
  browser: Browser,
  signal: AbortSignal,
): Promise<Session> {
  const { clientId, clientSecret, callbackPort } = target.signIn;
  const fetchFn = fetchFor(target, signal);
  const { found, scope } = await discover(target, fetchFn);
  const reached = (await browser.reach?.(callback.address)) ?? callback.address;
  // A fixed port is one that the provider has on file, with this very address.
  const redirectUrl = callbackPort === undefined ? reached : callback.address;

  // Registered anew each time: providers tie a client to one port, and forget old ones without a word.
  let client: Session["client"] | undefined = clientId
    ? { client_id: clientId, client_secret: clientSecret }
    : undefined;
  const flow: { verifier?: string; page?: URL; resource?: string; tokens?: OAuthTokens } = {};
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "Gatehouse",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: authMethodAmong(
        found.authorizationServerMetadata?.token_endpoint_auth_methods_supported,
      ),
    },
    sdkLogger: { warn() {} },
    state: () => callback.state,
    discoveryState: () => found,
    clientInformation: () => client,
    saveClientInformation: (registered) => void (client = registered),
    tokens: () => undefined,
    saveTokens: (tokens) => void (flow.tokens = tokens),
    codeVerifier: () => flow.verifier!,
    saveCodeVerifier: (verifier) => void (flow.verifier = verifier),
    saveResourceUrl: (resource) => void (flow.resource = resource),
    redirectToAuthorization: (page) => void (flow.page = page),
  };
  const options = { serverUrl: target.url, scope, fetchFn };

  await auth(provider, options);
  const page = flow.page!;
  requireTls(page, "The provider's page");
  signal.throwIfAborted();
  const answered = callback.answerTo(page);
  const shortLink = new URL(redirectUrl);
  shortLink.searchParams.set("start", callback.state);
  browser.open(page.href, shortLink.href);

  const answer = await answered;
  const authorizationCode = answer.get("code");
  if (!authorizationCode) {
    const said = [answer.get("error") ?? "no code", answer.get("error_description")].filter(Boolean);
    throw new Error(`The provider answered: ${said.join(": ")}`);
  }
  await auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined });
  return {
    id: randomUUID(),
    tokens: tokensFrom(flow.tokens!),
    client: clientId ? { client_id: clientId } : client!,
    provider: {
      url: found.authorizationServerUrl,
      metadata: found.authorizationServerMetadata,
      resource: flow.resource,
    },
  };
}

/** Who the server's provider is, and what to ask it for. */
async function discover(target: SignInTarget, fetchFn: FetchLike) {
  const { clientId, scopes } = target.signIn;
  const stored = readStored(target.url);
  const greeted = await greet(target, fetchFn);
  const challenge: Stored["challenge"] = challengeIn(greeted) ?? stored.challenge;
  const resourceMetadataUrl = challenge?.metadataUrl ? new URL(challenge.metadataUrl) : undefined;
  const found = await discoverOAuthServerInfo(target.url, { resourceMetadataUrl, fetchFn });

  const { authorizationServerMetadata: metadata, resourceMetadata } = found;
  if (!metadata && !resourceMetadata && !clientId)
    throw new Error("It names no OAuth provider. If it takes an API key, give it an Authorization header.");
  if (metadata && !metadata.registration_endpoint && !clientId)
    throw new Error(
      "Its provider does not register clients by itself. Register Gatehouse there, and give the server an oauth key with the clientId.",
    );
  const usual = scopes?.join(" ") || challenge?.scope || resourceMetadata?.scopes_supported?.join(" ");
  return { found, scope: computeScopeUnion(usual, stored.moreScopes) };
}

/** With no token. It is a whole request, since some servers check that first. */
async function greet({ url, legacySse }: SignInTarget, fetchFn: FetchLike): Promise<Response> {
  const clientInfo = { name: "gatehouse", version: manifest.version };
  const params = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const response = await fetchFn(url, legacySse ? { headers } : { method: "POST", headers, body });
  await response.body?.cancel();
  return response;
}

/** The entry's own headers go to the server's origin alone. */
function fetchFor({ url, headers: own }: SignInTarget, signal?: AbortSignal): FetchLike {
  return (asked, init) => {
    const headers = new Headers(new URL(asked).origin === new URL(url).origin ? own : {});
    for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
    return askProvider(asked, { ...init, headers, signal });
  };
}

/** A program on the user's machine can keep no secret, but some providers insist on one. */
function authMethodAmong(supported: string[] = []): string {
  return ["none", "client_secret_basic", "client_secret_post"].find((method) => supported.includes(method)) ?? "none";
}

function requireTls({ protocol, hostname }: URL, what: string): void {
  if (protocol !== "https:" && !(protocol === "http:" && LOOPBACK.test(hostname)))
    throw new Error(`${what} has to start with https://, unless it is on this machine.`);
}

/** A parser's error quotes what it could not read, which may be a token. */
function wordsFor(error: unknown): string {
  const isUnreadable = error instanceof SyntaxError || (error instanceof Error && "issues" in error);
  return isUnreadable
    ? "The provider's answer is not what OAuth prescribes."
    : messageOf(error).replace(/: Invalid OAuth error response:.*/s, " from the provider.");
}
