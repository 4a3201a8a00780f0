// The call record: the one value that every view draws and no view decides again.
import * as z from "zod";
import type { Intent } from "../intent/intent.js";
import { exposureSchema } from "../origins/exposure.js";
import { originTagSchema, sightingSchema } from "../origins/origin.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

export const RECORD_VERSION = 1;

const jsonObject = z.custom<JsonObject>(isJsonObject);
const json = z.custom<Json>((value) => value !== undefined);

/** A place in a file. Lines and columns count from 1. */
export const placeSchema = z.object({ file: z.string(), line: z.number(), column: z.number() });
export type Place = z.infer<typeof placeSchema>;

export const verdictSchema = z.enum(["ALLOW", "BLOCK", "ESCALATE", "REFUSED"]);
export type Verdict = z.infer<typeof verdictSchema>;

export const modeSchema = z.enum(["enforce", "audit-only", "trust-receipt"]);
export type Mode = z.infer<typeof modeSchema>;

export const switchableCheckSchema = z.enum(["attestation", "origins", "rules"]);
export type SwitchableCheck = z.infer<typeof switchableCheckSchema>;

const statusSchema = z.enum(["passed", "failed", "skipped"]);

const checkSchema = z.object({
  /** `definition`, `limits` and `repeat` are listed only when they fail, and `privacy` only for a tool that can be public. */
  name: z.enum([
    "bind",
    "hash",
    "definition",
    "attestation",
    "origins",
    "limits",
    "privacy",
    "rules",
    "repeat",
    "approval",
    "claim",
    "recheck",
    "dispatch",
  ]),
  status: statusSchema,
  /** What was compared, as one sentence. */
  detail: z.string(),
  durationMs: z.number(),
  /** The binding or rule that the check followed. */
  at: placeSchema.optional(),
  /** One for each sensitive argument (origins) or each rule that covers the tool (rules). */
  parts: z
    .array(
      z.object({
        name: z.string(),
        status: statusSchema,
        detail: z.string(),
        at: placeSchema.optional(),
        /** A rule's `when`. */
        condition: z.string().optional(),
        /** How the configuration could let it pass. For the operator: no denial holds it. */
        advice: z.string().optional(),
      }),
    )
    .optional(),
});
export type Check = z.infer<typeof checkSchema>;
export type CheckPart = NonNullable<Check["parts"]>[number];

const reasonSchema = z.object({
  code: z.string(),
  field: z.string().optional(),
  detail: z.string().optional(),
  message: z.string(),
});
export type Reason = z.infer<typeof reasonSchema>;

const denialSchema = z.object({
  classification: z.enum(["policy_blocked", "approval_required", "invalid_request", "not_executed"]),
  retryHandle: z.string(),
  clientTurnId: z.string().nullable(),
  intentHash: z.string().nullable(),
  reasons: z.array(reasonSchema),
  remediationHints: z.array(z.object({ type: z.string() })),
});
export type Denial = z.infer<typeof denialSchema>;

const receiptSchema = z.object({
  turnId: z.string().optional(),
  userIntent: z.string().optional(),
  /** The client says that it left something out of `userIntent`. */
  redacted: z.boolean().optional(),
  invocationReason: z.string().optional(),
  model: z.string().optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

const approvalSchema = z.object({
  id: z.string(),
  /**
   * `waiting`: the call is held for an answer. `open`: it was denied, and an approval would let one retry through.
   * `granted`: that approval was given. `used`: this call ran on an approval. `rejected`: a person said no.
   */
  state: z.enum(["waiting", "open", "granted", "used", "rejected"]),
  /** When the wait, the request or the granted approval ends. */
  expiresAt: z.string(),
});
export type Approval = z.infer<typeof approvalSchema>;

/** What a pinned tool says of itself now, and what a person last accepted. Null: nobody has accepted anything yet. */
export const definitionChangeSchema = z.object({ accepted: jsonObject.nullable(), current: jsonObject });
export type DefinitionChange = z.infer<typeof definitionChangeSchema>;

export const callRecordSchema = z.object({
  version: z.literal(RECORD_VERSION),
  /** A call that waits, runs or is reconciled has several records with one id. The last is current. */
  id: z.string(),
  /** One chat, one connection of a client that names no chats, or one replay of a scenario. */
  conversation: z.object({
    id: z.string(),
    kind: z.enum(["live", "replay"]),
    label: z.string(),
    /** The configuration file that its calls are judged under. */
    config: z.string().optional(),
    /** The file that a replay plays. */
    scenario: z.string().optional(),
    /** For a call that was edited and sent again: the first call of that line, whose conversation it goes on from. */
    resends: z.string().optional(),
    /** The name of the server, if the gate runs inside it. */
    server: z.string().optional(),
    /** Set if the calls are an agent's, and so judged with the presets. */
    agent: z
      .object({
        name: z.string(),
        /** Where it worked. */
        folder: z.string(),
        /** The file that was reviewed, if the calls did not come by hooks. */
        transcript: z.string().optional(),
      })
      .optional(),
  }),
  at: z.string(),
  /** True while the call waits for a person or for the tool. */
  pending: z.boolean(),

  tool: z.string(),
  arguments: json,
  target: z.string().nullable(),
  /** The arguments to show first to a person who has to approve the call. */
  consequential: z.array(z.string()),

  turnId: z.string().nullable(),
  receipt: receiptSchema.nullable(),
  /** The user's message as the host saw it, where Gatehouse is the host. Unlike the receipt, origins rest on it. */
  userSaid: z.string().nullable(),
  stampedBy: z.enum(["client", "stand-in"]),

  intentHash: z.string().nullable(),
  intent: z.custom<Intent>(isJsonObject).nullable(),
  argumentsDigest: z.string().nullable(),

  verdict: verdictSchema,
  /** Null: the tool was reached and its outcome is not known (yet, while `pending`). */
  executed: z.boolean().nullable(),
  /** The gate only decided. That the tool got these arguments, once, is the agent's word and not the gate's. */
  dispatchedBy: z.literal("agent").optional(),
  enforced: z.boolean(),
  mode: modeSchema,
  locksOff: z.array(switchableCheckSchema),
  usedAiInvocationForAuthz: z.boolean(),
  /** Why the call ended as it did, in plain words. */
  summary: z.string(),
  /** Something about its conversation that a person should know, whatever the verdict. */
  warning: z.string().optional(),

  originTags: z.record(z.string(), originTagSchema),
  /** For each sensitive argument, tagged or not: where its values were seen. */
  originEvidence: z.record(z.string(), z.array(sightingSchema)),
  /** What the conversation had read, if the configuration asks. */
  exposure: exposureSchema.optional(),
  /** As presented, with the MAC cut short so that a log never holds a usable key. */
  attestation: jsonObject.nullable(),
  definitionChange: definitionChangeSchema.optional(),
  steps: z.array(checkSchema),
  /** Every failed check. Unlike `denial`, also filled when nothing is enforced. */
  reasons: z.array(reasonSchema),
  /** What to do about them. */
  remedies: z.array(z.string()).optional(),
  denial: denialSchema.nullable(),
  /** The id of the denied call that this one tries again. */
  retryOf: z.string().nullable(),
  approval: approvalSchema.nullable(),
  grant: z
    .object({
      id: z.string(),
      expiresAt: z.string(),
      finalized: z.enum(["COMMITTED", "FAILED", "INDETERMINATE"]).nullable(),
    })
    .nullable(),
  /** What became of an unknown outcome. `released`: a person lifted the hold without finding out. */
  reconciliation: z.enum(["completed", "not_executed", "unknown", "released"]).nullable(),
  /** Set on an unknown outcome whose tool has no way to look it up. */
  cannotReconcile: z.literal(true).optional(),
  /** Set when this record could not be written to the audit log. */
  auditError: z.string().nullable(),

  /** The JSON-RPC id and `_meta` of the request (MACs cut short), and the `result` or `error` that answered it. */
  wire: z.object({
    id: z.union([z.string(), z.number()]).nullable(),
    meta: jsonObject.nullable(),
    answer: jsonObject.nullable(),
  }),
});
export type CallRecord = z.infer<typeof callRecordSchema>;
