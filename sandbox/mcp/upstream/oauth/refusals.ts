// What follows a 401 or a 403: a new token if there is one to be had, or else words for a person.
import {
  type AuthorizationServerMetadata,
  OAuthError,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { isQuotable, listOf, messageOf } from "../../../util/text.js";
import type { SignInSettings } from "../launch.js";
import { ProviderUnreachable, askProvider, challengeIn, tokensFrom } from "./provider.js";
import { SignInError } from "./sign-in-error.js";
import { type Session, type Stored, changeStored, readStored } from "./store.js";

const MOST_SCOPES_NAMED = 10;

/** What is stored, with a token to use in place of the one in `used` if the provider still gives one. */
export function renewed(url: string, settings: SignInSettings, used: Stored): Promise<Stored> {
  return changeStored(url, async (stored) => {
    const { session } = stored;
    // Another call, or another gate, may have been quicker.
    if (!session?.tokens.refresh || !haveSameTokens(stored, used)) return stored;
    try {
      return { ...stored, session: await refreshed(session, session.tokens.refresh, settings) };
    } catch (error) {
      if (!(error instanceof OAuthError && error.code === "invalid_grant")) throw notRenewed(settings, error);
      return { ...stored, session: { ...session, tokens: { access: session.tokens.access } } };
    }
  });
}

/** Resolves only if there is another token to try. */
export async function afterUnauthorized(
  url: string,
  settings: SignInSettings,
  used: Stored,
  response: Response,
): Promise<Stored> {
  discard(response);
  const stored = await (used.session ? renewed(url, settings, used) : Promise.resolve(readStored(url))).catch(
    async (error: unknown) => {
      await noteLack(url, used, { lacks: "token" });
      throw error instanceof SignInError ? error : couldNotRenew(settings, messageOf(error));
    },
  );
  const isSpent = !stored.session?.tokens.refresh && stored.session?.tokens.access === used.session?.tokens.access;
  if (!stored.session || isSpent) await explainRefusal(url, settings, stored, response);
  return stored;
}

/** Throws a SignInError, unless it is a 403 that no sign-in would mend. */
export async function explainRefusal(
  url: string,
  { server }: SignInSettings,
  used: Stored,
  response: Response,
): Promise<void> {
  const { error, scope } = extractWWWAuthenticateParams(response);
  if (response.status === 403 && error !== "insufficient_scope") return;
  discard(response);

  if (error === "insufficient_scope") {
    await noteLack(url, used, { lacks: "scope", moreScopes: scope });
    const named = (scope ?? "").split(" ").filter(isQuotable).slice(0, MOST_SCOPES_NAMED);
    const wanted = named.length > 0 ? `the scope ${listOf(named, "and")}` : "a scope";
    throw new SignInError(server, `"${server}" wants ${wanted} for this, which is more than your sign-in allows.`);
  }
  const challenge = challengeIn(response);
  // A bare 401 may be for want of an API key, and leaves nothing to remember.
  if (used.session || challenge) await noteLack(url, used, { lacks: "token", challenge });
  throw new SignInError(
    server,
    used.session
      ? `"${server}" no longer takes your sign-in: it has expired or was revoked.`
      : `"${server}" asks you to sign in (HTTP status 401).`,
  );
}

async function refreshed(session: Session, refreshToken: string, settings: SignInSettings): Promise<Session> {
  const { client, provider } = session;
  const answer = await refreshAuthorization(provider.url, {
    metadata: provider.metadata as AuthorizationServerMetadata | undefined,
    resource: provider.resource,
    clientInformation:
      client.client_id === settings.clientId ? { ...client, client_secret: settings.clientSecret } : client,
    refreshToken,
    fetchFn: askProvider,
  });
  return { ...session, tokens: tokensFrom({ ...answer, refresh_token: answer.refresh_token || refreshToken }) };
}

/** The provider's own words are left out, since they may quote a token. */
function notRenewed(settings: SignInSettings, error: unknown): SignInError {
  if (error instanceof ProviderUnreachable) return couldNotRenew(settings, error.message);
  const code = error instanceof OAuthError && /^[a-z]+(?:_[a-z]+){1,3}$/.test(error.code) ? error.code : undefined;
  return couldNotRenew(settings, code ? `The provider answered ${code}.` : "The provider gave no token.");
}

function couldNotRenew({ server }: SignInSettings, why: string): SignInError {
  return new SignInError(
    server,
    `Your sign-in to "${server}" could not be renewed. ${why} Try again, or sign in anew.`,
  );
}

/** For the next sign-in, and for the editor. The person is told even if this cannot be written. */
async function noteLack(url: string, used: Stored, { lacks, challenge, moreScopes }: Stored): Promise<void> {
  await changeStored(url, (stored) =>
    stored.session?.id === used.session?.id
      ? {
          ...stored,
          lacks,
          challenge: challenge ?? stored.challenge,
          moreScopes: computeScopeUnion(stored.moreScopes, moreScopes),
        }
      : stored,
  ).catch(() => {});
}

function haveSameTokens(one: Stored, other: Stored): boolean {
  return JSON.stringify(one.session?.tokens) === JSON.stringify(other.session?.tokens);
}

function discard(response: Response): void {
  response.body?.cancel().catch(() => {});
}
