// All that can happen in a conversation, as plain data. Every state that a decision reads is a fold over these.
import * as z from "zod";
import { originTagSchema, sightingSchema } from "../origins/origin.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

const jsonObject = z.custom<JsonObject>(isJsonObject);
const json = z.custom<Json>((value) => value !== undefined);
/** Milliseconds since 1970. */
const instant = z.number();

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });
/** `id` is that of the call's record. */
const aboutCall = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  event(type, { id: z.string(), ...shape });

/** What a script's attacker changes between host and tool. */
const tamperingSchema = z.object({
  receipt: json.optional(),
  /** The id of the call whose attestation is sent. */
  attestationFrom: z.string().optional(),
  attestation: jsonObject.optional(),
  originTags: jsonObject.optional(),
  drop: z.array(z.enum(["attestation", "originTags", "originProof"])).optional(),
  args: jsonObject.optional(),
  swap: jsonObject.optional(),
});
export type Tampering = z.infer<typeof tamperingSchema>;

const taggingSchema = z.object({
  originTags: z.record(z.string(), originTagSchema),
  evidence: z.record(z.string(), z.array(sightingSchema)),
});

/** `retryUntil`: the call had been denied already, and one identical retry may run until then. */
const approvedSchema = aboutCall("approved", { subject: z.string(), retryUntil: instant.optional() });
/** The call's outcome is unknown, so calls with the same `repeatKey` are held back. */
const lostSchema = aboutCall("lost", { repeatKey: z.string() });

export const eventSchema = z.discriminatedUnion("type", [
  /** A turn begins, with the user's own message if that is known. */
  event("said", { turnId: z.string(), text: z.string().optional() }),
  event("saw", { kind: z.enum(["resource", "prompt", "description"]), source: z.string(), content: json }),
  aboutCall("called", {
    at: instant,
    tool: z.string(),
    /** Absent if they could not be read. */
    arguments: jsonObject.optional(),
    stampedBy: z.enum(["client", "stand-in"]),
    tampering: tamperingSchema.optional(),
    /** In place of those that would be worked out, where the events before this one are not all known. */
    origins: taggingSchema.optional(),
  }),
  aboutCall("decided", {
    at: instant,
    auditOnly: z.boolean().optional(),
    /** Holds and approvals are the gate's, across conversations. This is the one that bore on the call, if it is another's. */
    elsewhere: z.discriminatedUnion("type", [approvedSchema, lostSchema]).optional(),
  }),
  aboutCall("answered", { outcome: z.union([z.enum(["denied", "unknown"]), jsonObject]) }),

  approvedSchema,
  /** `waiting`: the call had not been answered yet. */
  aboutCall("rejected", { waiting: z.boolean() }),
  /** A retry has run on this call's approval. */
  aboutCall("used", {}),
  lostSchema,
  aboutCall("reconciled", { found: z.enum(["completed", "not_executed", "unknown"]) }),
  aboutCall("released", {}),

  /** A script gave a tool another definition, or a person in it accepted one. */
  event("redefined", { tool: z.string(), description: z.string().optional(), inputSchema: jsonObject.optional() }),
  event("accepted", { tool: z.string() }),

  /** It goes on from stored events: after a restart, or to send a call again. */
  event("resumed", {}),
  /** The model may have seen more than these events hold. */
  event("forgot", {}),
]);

export type ConversationEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends ConversationEvent["type"]> = Extract<ConversationEvent, { type: Type }>;
export type EventSink = (event: ConversationEvent) => void;
