// One HTTP request to a server, and what its failure says about whether the server took it.
import { ExplainedFailure, NotDispatchedError } from "../../../guard/execute.js";
import { messageOf } from "../../../util/text.js";
import { HttpRefusal } from "../failures.js";

const MAX_REDIRECTS = 5;
/** No connection was made. A certificate's faults have many codes. */
const NEVER_SENT =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT|UNABLE_TO_.*|ERR_SSL_WRONG_VERSION_NUMBER)$|CERT/;

export class Unreachable extends ExplainedFailure {}

/** A redirect is followed within the origin only, since the headers hold keys. */
export async function requestFrom(send: typeof fetch, url: URL, init: RequestInit): Promise<Response> {
  for (let [to, hops] = [url, 0]; ; hops++) {
    const response = await send(to, { ...init, redirect: "manual" }).catch(throwNetworkFailure);
    const { status, headers } = response;
    const location = headers.get("location");
    // After a 303, the server has acted on the request.
    if (![301, 302, 307, 308].includes(status) || location === null || !URL.canParse(location, to.href))
      return response;
    await response.body?.cancel();
    to = new URL(location, to);
    if (to.origin !== url.origin || hops === MAX_REDIRECTS)
      throw new NotDispatchedError(
        `The server redirects to ${to.origin}${to.pathname}. If that is right, make it the url.`,
      );
  }
}

/** A 4xx says that the request was not taken. After any other failure, it may have been. */
export function statusFailure({ status, headers }: Response): Error {
  const seconds = status === 429 && /^\d{1,6}$/.exec(headers.get("retry-after") ?? "")?.[0];
  const message = `The server answered with HTTP status ${status}.${seconds ? ` It asks for a pause of ${seconds} s.` : ""}`;
  return status >= 400 && status < 500 && status !== 408 && status !== 499
    ? new HttpRefusal(message, status)
    : new Error(message);
}

function throwNetworkFailure(error: unknown): never {
  if (error instanceof NotDispatchedError) throw error;
  const fault = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
  const message = `The server could not be reached: ${fault?.code ?? messageOf(fault ?? error)}.`;
  throw new (NEVER_SENT.test(fault?.code ?? "") ? Unreachable : Error)(message);
}
