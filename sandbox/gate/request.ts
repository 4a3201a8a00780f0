// Here the receipt is split off, so that no deciding code can read it.
import type { EventSink } from "../conversation/events.js";
import { readStamp, withoutAuthorizingStamps } from "../host/stamps.js";
import { MAX_TOOL_NAME } from "../intent/limits.js";
import { excerpt } from "../record/excerpt.js";
import { readReceipt } from "../record/receipt.js";
import type { CallRecord } from "../record/record.js";
import type { Arrival } from "../record/recorder.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import type { ToolContext } from "./tool.js";

const RETRY_KEYS = ["retryHandle", "io.modelcontextprotocol/authorization-context-id"];

export interface CallRequest {
  /** The `params` of a `tools/call`, unchecked. */
  params: unknown;
  /** Its JSON-RPC id. */
  id?: string | number;
  conversation?: CallRecord["conversation"];
  /** The id that its conversation gave the call. Default: the gate gives one. */
  callId?: string;
  /** Takes the gate's events about the call, now and later. */
  eventsTo?: EventSink;
  transport?: string;
  /** Default: `client`. */
  stampedBy?: CallRecord["stampedBy"];
  userSaid?: string | null;
  /** The id of the call that a person is sending again. */
  retryOf?: string;
  /** Why the transport found the request malformed, if it did. */
  malformed?: string;
  signal?: AbortSignal;
  onProgress?: ToolContext["onProgress"];
  /** Another way to reach a person than the panel. Undefined is no answer. */
  askPerson?: (record: CallRecord, signal: AbortSignal) => Promise<boolean | undefined>;
}

/** All of a request that the deciding code is given. */
interface SentCall {
  tool: string;
  arguments: unknown;
  toolCallId?: string;
  transport?: string;
  stampedBy: CallRecord["stampedBy"];
  attestation?: Json;
  originTags?: Json;
  originProof?: Json;
  malformed?: string;
}

/** A call to decide. Its ids and time are drawn before, so that deciding it again gives the same intent. */
export interface Call extends SentCall {
  id: string;
  /** When it arrived, in milliseconds since 1970. */
  at: number;
  intentId: string;
  idempotencyKey?: string;
}

interface SplitRequest {
  sent: SentCall;
  /** The rest is logged or passed on, and never decided on. */
  logged: Pick<Arrival, "tool" | "arguments" | "stampedBy" | "receipt" | "userSaid" | "attestation" | "wire">;
  retryHandle: string | undefined;
  metaForTool: JsonObject;
}

export function splitRequest(request: CallRequest): SplitRequest {
  const params = isJsonObject(request.params) ? request.params : {};
  const name = own(params, "name");
  const givenMeta = own(params, "_meta");
  const meta = isJsonObject(givenMeta) ? givenMeta : {};
  const call = {
    tool: typeof name === "string" ? clip(name, MAX_TOOL_NAME) : "",
    arguments: own(params, "arguments") ?? {},
    stampedBy: request.stampedBy ?? "client",
  };
  const loggedMeta = isJsonObject(givenMeta) ? (excerpt(withoutEvidence(meta)) as JsonObject) : null;
  const loggedAttestation = loggedMeta && readStamp(loggedMeta, "attestation");
  return {
    sent: {
      ...call,
      toolCallId: request.id === undefined ? undefined : clip(String(request.id), MAX_TOOL_NAME),
      transport: request.transport,
      attestation: readStamp(meta, "attestation"),
      originTags: readStamp(meta, "originTags"),
      originProof: readStamp(meta, "originProof"),
      malformed: request.malformed ?? shapeProblem(request.params),
    },
    logged: {
      ...call,
      receipt: readReceipt(readStamp(meta, "receipt")),
      userSaid: request.userSaid ?? null,
      attestation: isJsonObject(loggedAttestation) ? loggedAttestation : null,
      wire: { id: request.id ?? null, meta: loggedMeta },
    },
    retryHandle: RETRY_KEYS.map((key) => own(meta, key)).find((handle) => typeof handle === "string"),
    metaForTool: withoutAuthorizingStamps(meta),
  };
}

function shapeProblem(params: unknown): string | undefined {
  if (!isJsonObject(params)) return "The request's params must be an object.";
  const name = own(params, "name");
  if (typeof name !== "string" || name === "") return "The request names no tool.";
  const meta = own(params, "_meta");
  return meta === undefined || meta === null || isJsonObject(meta)
    ? undefined
    : "The request's _meta must be an object.";
}

/** The record holds the evidence once, under `originEvidence`. */
function withoutEvidence(meta: JsonObject): JsonObject {
  const proof = own(meta, "originProof");
  return isJsonObject(proof) && "evidence" in proof ? { ...meta, originProof: { ...proof, evidence: "..." } } : meta;
}
