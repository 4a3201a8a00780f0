// What the gate offers a client, in whichever revision that speaks.
import type { Caller } from "../../gate/caller.js";
import type { CallRequest } from "../../gate/request.js";
import type { ToolDefinition } from "../../gate/tool.js";
import type { Awaitable } from "../../guard/authority.js";
import type { Answer } from "../../record/answer.js";
import type { CallRecord } from "../../record/record.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { NO_SUCH_METHOD } from "../jsonrpc.js";
import type { PassThrough } from "../upstream/pass-through.js";

export interface Offer {
  /** Takes each `tools/call` to the gate. */
  call: (request: CallRequest) => Promise<CallRecord>;
  tools: () => Awaitable<ToolDefinition[]>;
  /** A tool as it is published now. No server is asked. */
  toolNamed?: (name: string) => ToolDefinition | undefined;
  /** All else that goes between the client and the servers behind the gate. */
  passThrough?: PassThrough;
  /** Whether an escalated call may be put to the person at the client. */
  elicits?: boolean;
  /** The client has said who it is. */
  onIntroduced?: () => void;
}

/** The way back to the client, for as long as a request is being worked on. */
export interface WayBack {
  signal: AbortSignal;
  onProgress?: (progress: JsonObject) => void;
  caller?: Caller;
}

export function introductionOf({ passThrough }: Offer): JsonObject {
  const instructions = passThrough?.instructions();
  const passedThrough = passThrough && {
    resources: { listChanged: true, subscribe: true },
    prompts: { listChanged: true },
    completions: {},
    logging: {},
  };
  return { capabilities: { tools: { listChanged: true }, ...passedThrough }, ...(instructions && { instructions }) };
}

/** Answers a request that is no call, and is the same in every revision. */
export async function answerFrom(offer: Offer, method: string, params: unknown, back: WayBack): Promise<Answer> {
  if (method === "tools/list") return { result: { tools: await offer.tools() } };
  return offer.passThrough?.answer(method, isJsonObject(params) ? params : {}, back) ?? NO_SUCH_METHOD;
}

export function nameIn(clientInfo: unknown): string | undefined {
  return isJsonObject(clientInfo) && typeof clientInfo["name"] === "string" ? clientInfo["name"] : undefined;
}
