// What a sign-in and a refresh share in their talk with an OAuth provider.
import { type OAuthTokens, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { FITS_HEADER, PROVIDER_TIMEOUT_MS, type Stored, type Tokens } from "./store.js";

const RENEW_EARLY_MS = 60_000;

/** A TypeError, as fetch's own is: by that the SDK tells a host that is down from one with no metadata. */
export class ProviderUnreachable extends TypeError {}

export async function askProvider(url: string | URL, init?: RequestInit): Promise<Response> {
  const signal = AbortSignal.any([AbortSignal.timeout(PROVIDER_TIMEOUT_MS), ...(init?.signal ? [init.signal] : [])]);
  try {
    return await fetch(url, { ...init, redirect: "manual", signal });
  } catch (error) {
    init?.signal?.throwIfAborted();
    const code = signal.aborted ? "no answer in time" : (error as { cause?: { code?: string } }).cause?.code;
    throw new ProviderUnreachable(`${new URL(url).origin} could not be reached${code ? ` (${code})` : ""}.`);
  }
}

/** With no lifetime, a token is used until the server refuses it. */
export function tokensFrom({ access_token: access, refresh_token: refresh, expires_in: seconds }: OAuthTokens): Tokens {
  if (!FITS_HEADER.test(access)) throw new Error("The provider's token cannot be sent in a header.");
  const lifeMs = (seconds ?? 0) * 1000;
  const renewAt = Date.now() + lifeMs - Math.min(RENEW_EARLY_MS, lifeMs / 10);
  return { access, refresh, renewAt: lifeMs > 0 && Number.isFinite(renewAt) ? renewAt : undefined };
}

export function challengeIn(response: Response): Stored["challenge"] {
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  return resourceMetadataUrl || scope ? { metadataUrl: resourceMetadataUrl?.href, scope } : undefined;
}
