// A server on the HTTP transport of 2024-11-05: one stream carries all its messages, and names where to post to.
import { NotDispatchedError } from "../../../guard/execute.js";
import type { JsonObject } from "../../../util/json.js";
import { messageOf } from "../../../util/text.js";
import type { HttpLaunch } from "../launch.js";
import { type Link, type LinkEvents, messagesIn } from "../link.js";
import { isEventStream, readEvents } from "./body.js";
import { requestFrom, statusFailure } from "./request.js";

export function openSseLink(launch: HttpLaunch, send: typeof fetch, events: LinkEvents): Link {
  const url = new URL(launch.url);
  const closing = new AbortController();
  const request = (to: URL, [name, value]: [string, string], init?: RequestInit): Promise<Response> => {
    const headers = new Headers(launch.headers);
    headers.set(name, value);
    return requestFrom(send, to, { ...init, headers, signal: closing.signal });
  };

  const read = async (onEndpoint: (named: string) => void): Promise<void> => {
    const response = await request(url, ["accept", "text/event-stream"]);
    if (!isEventStream(response))
      throw response.ok ? new Error("The server sent no event stream.") : statusFailure(response);
    await readEvents(response, {
      onEvent({ event = "message", data }) {
        if (event === "endpoint") onEndpoint(data.trim());
        else if (event === "message") for (const message of messagesIn(data)) events.message(message);
      },
    });
    throw new Error("The server closed its stream.");
  };
  const endpoint = new Promise<string>(
    (resolve, reject) =>
      void read(resolve).catch((error: unknown) => {
        reject(error);
        // After a first request has failed with the error itself, which says more.
        setImmediate(() => events.lost(messageOf(error).replace(/^The server |\.$/g, "")));
      }),
  );
  endpoint.catch(() => {});

  return {
    async send(message: JsonObject) {
      const to = new URL(await endpoint, url);
      if (to.origin !== url.origin)
        throw new NotDispatchedError(`The server wants its messages sent to another origin, ${to.origin}.`);
      const body = JSON.stringify(message);
      const response = await request(to, ["content-type", "application/json"], { method: "POST", body });
      await response.body?.cancel();
      if (response.status === 400 || response.status === 404) events.retired("has ended its session");
      if (!response.ok) throw statusFailure(response);
    },
    close: async () => closing.abort(),
  };
}
