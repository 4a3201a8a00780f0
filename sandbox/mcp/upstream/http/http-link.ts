import type { HttpLaunch } from "../launch.js";
import type { Link, LinkEvents } from "../link.js";
import { openSseLink } from "./sse-link.js";
import { StreamableLink } from "./streamable-link.js";

export function openHttpLink(launch: HttpLaunch, events: LinkEvents): Link {
  return launch.legacySse ? openSseLink(launch, fetch, events) : new StreamableLink(launch, fetch, events);
}
