// What is asked of a project's background process: one line of JSON each way, on a connection of its own.
import * as z from "zod";
import type { CallRecord } from "../../record/record.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { AGENTS } from "../names.js";

export const requestSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("hook"),
    /** Whose file holds the hook. */
    agent: z.enum(AGENTS),
    phase: z.enum(["message", "before", "after"]),
    auditOnly: z.boolean(),
    payload: z.custom<JsonObject>(isJsonObject),
  }),
  z.object({ type: z.literal("approvable") }),
  z.object({ type: z.literal("answer"), id: z.string(), approved: z.boolean() }),
]);
export type Request = z.infer<typeof requestSchema>;
export type HookRequest = Extract<Request, { type: "hook" }>;

export interface HookAnswer {
  denial?: { reason: string; notice: string };
  /** For the person, about a call that may run. */
  warning?: string;
}

export interface Answers {
  hook: HookAnswer;
  approvable: { calls: CallRecord[] };
  /** False if there was nothing to answer any more. */
  answer: { taken: boolean };
}
