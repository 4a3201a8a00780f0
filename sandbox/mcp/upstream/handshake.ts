// Finds out which revision a server speaks, and what it offers.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Answer } from "../../record/answer.js";
import { quoteName } from "../../util/text.js";
import { capabilitiesWith } from "../abilities.js";
import { GATEHOUSE, HANDSHAKE_REVISIONS, LATEST_HANDSHAKE_REVISION, STATELESS_REVISION } from "../revisions.js";
import type { Clients } from "./clients.js";
import { isUnknownRequest } from "./failures.js";
import { resultOf } from "./listing.js";
import type { Peer } from "./peer.js";
import { requestOnce } from "./stateless.js";

/** Some older servers say nothing at all to a method that they do not know. */
const DISCOVERY_MS = 2000;

const offered = {
  capabilities: z.record(z.string(), z.unknown()).catch({}),
  instructions: z.string().optional().catch(undefined),
};
const initializedSchema = z.object({ protocolVersion: z.string(), ...offered });
const discoveredSchema = z.object({ supportedVersions: z.array(z.string()), ...offered });
const unsupportedSchema = z.object({ error: z.object({ data: z.object({ supported: z.array(z.string()) }) }) });

export type Greeting = z.infer<typeof initializedSchema>;

export interface Greeter {
  peer: Peer;
  clients: Clients;
  isHttp: boolean;
  timeoutMs: number;
}

/** It begins as the gate's clients would, so a server that speaks both kinds of revision behaves as it would for them. */
export async function greet(greeter: Greeter, discoversFirst: boolean): Promise<Greeting> {
  const { peer, clients, timeoutMs } = greeter;
  const settled = new AbortController();
  try {
    let discovering = discoversFirst ? discover(greeter, settled.signal) : undefined;
    const patience = sleep(greeter.isHttp ? timeoutMs : DISCOVERY_MS, undefined, { ref: false });
    const discovered = discovering && greetingIn(await Promise.race([discovering, patience]));
    if (discovered) return discovered;

    const capabilities = capabilitiesWith(clients.abilities);
    const params = { protocolVersion: LATEST_HANDSHAKE_REVISION, capabilities, clientInfo: GATEHOUSE };
    const initializing = peer.request("initialize", params, { timeoutMs });
    const answer = await initializing.catch(unlessUnknownRequest);
    if (answer && "result" in answer) return await finishHandshake(peer, answer);

    discovering ??= discover(greeter, settled.signal);
    const late = await Promise.race([discovering, sleep(DISCOVERY_MS, undefined, { ref: false })]).catch(
      () => undefined,
    );
    const spoken = unsupportedSchema.safeParse(late).data?.error.data.supported ?? versionsIn(late);
    const greeting = greetingIn(late);
    if (!greeting && spoken && !spoken.some((one) => HANDSHAKE_REVISIONS.includes(one)))
      throw unspoken(spoken.join(", "));
    return greeting ?? (await finishHandshake(peer, await initializing));
  } finally {
    settled.abort();
  }
}

function discover({ peer, clients, isHttp, timeoutMs }: Greeter, signal: AbortSignal): Promise<Answer | undefined> {
  const sending = { abilities: clients.abilities, isHttp };
  // An older server may fail on it in any way, and initialize will say more about one that is down.
  return requestOnce(peer, "server/discover", {}, { timeoutMs, signal }, sending).catch(() => undefined);
}

function versionsIn(answer: Answer | undefined): string[] | undefined {
  return answer && "result" in answer ? discoveredSchema.safeParse(answer.result).data?.supportedVersions : undefined;
}

function greetingIn(answer: Answer | undefined): Greeting | undefined {
  if (!answer || !("result" in answer) || !versionsIn(answer)?.includes(STATELESS_REVISION)) return undefined;
  const { capabilities, instructions } = discoveredSchema.parse(answer.result);
  return { protocolVersion: STATELESS_REVISION, capabilities, instructions };
}

async function finishHandshake(peer: Peer, answer: Answer): Promise<Greeting> {
  const greeting = initializedSchema.safeParse(resultOf("initialize", answer)).data;
  if (!greeting) throw new Error("The server's answer to initialize names no protocol version.");
  if (!HANDSHAKE_REVISIONS.includes(greeting.protocolVersion)) throw unspoken(greeting.protocolVersion);
  peer.link.greeted?.(greeting.protocolVersion);
  await peer.link.send({ jsonrpc: "2.0", method: "notifications/initialized" }).catch(unlessUnknownRequest);
  peer.link.listen?.();
  return greeting;
}

function unlessUnknownRequest(error: unknown): undefined {
  if (!isUnknownRequest(error)) throw error;
}

function unspoken(revision: string): Error {
  return new Error(
    `The server wants the protocol version ${quoteName(revision)}. Gatehouse speaks ${STATELESS_REVISION}, and after initialize ${HANDSHAKE_REVISIONS.join(", ")}.`,
  );
}
