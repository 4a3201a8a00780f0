// Here the receipt is split off, so that no deciding code can read it.
import type { EventSink } from "../conversation/events.js";
import { readStamp, withoutAuthorizingStamps } from "../host/stamps.js";
import { MAX_TOOL_NAME } from "../intent/limits.js";
import type { Answer } from "../record/answer.js";
import type { DenialForm } from "../record/denial.js";
import { excerpt } from "../record/excerpt.js";
import { readReceipt } from "../record/receipt.js";
import type { CallRecord } from "../record/record.js";
import type { Arrival } from "../record/recorder.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import type { Tool, ToolContext } from "./tool.js";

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
  /** The host's, for the person. Nothing is decided on it. */
  warning?: string;
  /** The id of the call that a person is sending again. */
  retryOf?: string;
  /** Why the transport found the request malformed, if it did. */
  malformed?: string;
  /** In place of the gate's own tools, where each connection has a server to itself. */
  tool?: (name: string) => Tool | undefined;
  signal?: AbortSignal;
  onProgress?: ToolContext["onProgress"];
  caller?: ToolContext["caller"];
  /** Default: the configuration's. */
  denialForm?: DenialForm;
  /** Another way to reach a person than the panel. Undefined is no answer. */
  askPerson?: (record: CallRecord, signal: AbortSignal) => Promise<boolean | undefined>;
  /** For a client that cannot be asked while its call is open: the question to send in place of the denial. */
  questionAbout?: (record: CallRecord) => Answer;
  /** The call whose question this one brings the person's answer to. */
  answers?: { asked: CallRecord; approved: boolean | undefined };
}

/** All that the deciding code is given. Its ids and time are drawn before, so that deciding it again gives the same intent. */
export interface Call {
  id: string;
  /** When it arrived, in milliseconds since 1970. */
  at: number;
  intentId: string;
  idempotencyKey?: string;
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
export interface Envelope extends Pick<Arrival, "receipt" | "attestation" | "wire"> {
  retryHandle: string | undefined;
  metaForTool: JsonObject;
}

export function callOf(request: CallRequest, id: string, at: number, newId: () => string): Call {
  const params = isJsonObject(request.params) ? request.params : {};
  const name = own(params, "name");
  const meta = metaOf(request) ?? {};
  const malformed = request.malformed ?? shapeProblem(request.params);
  return {
    id,
    at,
    intentId: malformed ? "" : newId(),
    idempotencyKey: undefined,
    tool: typeof name === "string" ? clip(name, MAX_TOOL_NAME) : "",
    arguments: own(params, "arguments") ?? {},
    toolCallId: request.id === undefined ? undefined : clip(String(request.id), MAX_TOOL_NAME),
    transport: request.transport,
    stampedBy: request.stampedBy ?? "client",
    attestation: readStamp(meta, "attestation"),
    originTags: readStamp(meta, "originTags"),
    originProof: readStamp(meta, "originProof"),
    malformed,
  };
}

export function envelopeOf(request: CallRequest): Envelope {
  const given = metaOf(request);
  const meta = given ?? {};
  const logged = given ? (excerpt(withoutEvidence(given)) as JsonObject) : null;
  const attestation = logged && readStamp(logged, "attestation");
  return {
    receipt: readReceipt(readStamp(meta, "receipt")),
    attestation: isJsonObject(attestation) ? attestation : null,
    wire: { id: request.id ?? null, meta: logged },
    retryHandle: RETRY_KEYS.map((key) => own(meta, key)).find((handle) => typeof handle === "string"),
    metaForTool: withoutAuthorizingStamps(meta),
  };
}

function metaOf({ params }: CallRequest): JsonObject | undefined {
  return [isJsonObject(params) ? own(params, "_meta") : undefined].find(isJsonObject);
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
