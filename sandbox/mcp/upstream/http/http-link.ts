import type { Secret } from "../../../record/secrets.js";
import type { HttpLaunch } from "../launch.js";
import type { Link, LinkEvents } from "../link.js";
import { withSignIn } from "../oauth/with-sign-in.js";
import { openSseLink } from "./sse-link.js";
import { StreamableLink } from "./streamable-link.js";

/** `conceal` gets the secrets of a sign-in. */
export function openHttpLink(launch: HttpLaunch, events: LinkEvents, conceal: (secrets: Secret[]) => void): Link {
  const send = withSignIn(fetch, launch, conceal);
  return launch.legacySse ? openSseLink(launch, send, events) : new StreamableLink(launch, send, events);
}
