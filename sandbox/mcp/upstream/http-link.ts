// A server behind a URL, through the SDK's own transports.
import { setTimeout as sleep } from "node:timers/promises";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { NotDispatchedError } from "../../guard/execute.js";
import type { JsonObject } from "../../util/json.js";
import { messageOf } from "../../util/text.js";
import { cappedFetch } from "./capped-fetch.js";
import type { HttpLaunch } from "./launch.js";
import { type Link, type LinkEvents, SENT_TOO_MUCH } from "./link.js";

const GOODBYE_MS = 500;
/** With each of these the server says, or the network shows, that the request was not taken. */
const NOT_TAKEN: unknown[] = [401, 403, 404, "ECONNREFUSED", "ENOTFOUND"];

export function openHttpLink({ url, headers, legacySse }: HttpLaunch, events: LinkEvents): Link {
  const fetch = cappedFetch(() => events.lost(SENT_TOO_MUCH));
  // A redirect would send the call a second time, and its headers to another host.
  const options = { fetch, requestInit: { headers, redirect: "manual" as const } };
  const transport = new (legacySse ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
  transport.onmessage = (message) => events.message(message as JsonObject);
  transport.onerror = () => events.doubt();
  const started = transport.start();
  started.catch((error: unknown) => events.lost(`could not be reached: ${messageOf(error)}`));

  return {
    async send(message) {
      try {
        await started;
        await transport.send(message as JSONRPCMessage);
      } catch (error) {
        const status = error instanceof StreamableHTTPError ? error.code : undefined;
        const fault = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
        const cause =
          status !== undefined && status > 0
            ? `answered with HTTP status ${status}`
            : `could not be reached: ${fault?.code ?? messageOf(fault ?? error)}`;
        // After this rejection has been handled, so that the other open requests alone count as lost.
        setImmediate(() => events.lost(cause));
        throw new (NOT_TAKEN.includes(status ?? fault?.code) ? NotDispatchedError : Error)(`The server ${cause}.`);
      }
    },
    useProtocolVersion: (version) => transport.setProtocolVersion(version),
    async close() {
      if ("terminateSession" in transport)
        await Promise.race([
          transport.terminateSession().catch(() => {}),
          sleep(GOODBYE_MS, undefined, { ref: false }),
        ]);
      await transport.close();
    },
  };
}
