// Here the receipt is split off, so that no deciding code can read it.
import { readStamp, withoutAuthorizingStamps } from "../host/stamps.js";
import { excerpt } from "../record/excerpt.js";
import { readReceipt } from "../record/receipt.js";
import type { CallRecord, Receipt } from "../record/record.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import type { ToolContext } from "./tool.js";

const MAX_TOOL_NAME = 200;
const RETRY_KEYS = ["retryHandle", "io.modelcontextprotocol/authorization-context-id"];

export interface CallRequest {
  /** The `params` of a `tools/call`, unchecked. */
  params: unknown;
  /** Its JSON-RPC id. */
  id?: string | number;
  conversation?: CallRecord["conversation"];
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

/** All that the deciding code is given. */
export interface Call {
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

/** What is logged or passed on, and never decided on. */
export interface Envelope {
  receipt: Receipt | null;
  retryHandle?: string;
  metaForRecord: JsonObject | null;
  metaForTool: JsonObject;
}

export function splitRequest(request: CallRequest): { call: Call; envelope: Envelope } {
  const params = isJsonObject(request.params) ? request.params : {};
  const name = own(params, "name");
  const givenMeta = own(params, "_meta");
  const meta = isJsonObject(givenMeta) ? givenMeta : {};
  const call: Call = {
    tool: typeof name === "string" ? clip(name, MAX_TOOL_NAME) : "",
    arguments: own(params, "arguments") ?? {},
    toolCallId: request.id === undefined ? undefined : clip(String(request.id), MAX_TOOL_NAME),
    transport: request.transport,
    stampedBy: request.stampedBy ?? "client",
    attestation: readStamp(meta, "attestation"),
    originTags: readStamp(meta, "originTags"),
    originProof: readStamp(meta, "originProof"),
    malformed: request.malformed ?? shapeProblem(request.params),
  };
  const envelope: Envelope = {
    receipt: readReceipt(readStamp(meta, "receipt")),
    retryHandle: RETRY_KEYS.map((key) => own(meta, key)).find((handle) => typeof handle === "string"),
    metaForRecord: isJsonObject(givenMeta) ? (excerpt(withoutEvidence(meta)) as JsonObject) : null,
    metaForTool: withoutAuthorizingStamps(meta),
  };
  return { call, envelope };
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
