import * as z from "zod";
import { originTagSchema } from "../origins/origin.js";
import { mayLeak } from "./leak.js";
import { type CallRecord, callRecordSchema } from "./record.js";

const SEARCHABLE_ARGUMENT_CHARACTERS = 400;
const TITLE_CHARACTERS = 200;

/** The little of a record that a list needs, so that a long history stays light. */
export const callRowSchema = callRecordSchema
  .pick({
    id: true,
    conversation: true,
    at: true,
    pending: true,
    tool: true,
    turnId: true,
    intentHash: true,
    verdict: true,
    executed: true,
    dispatchedBy: true,
    enforced: true,
    mode: true,
    locksOff: true,
    approval: true,
    reconciliation: true,
    retryOf: true,
    auditError: true,
  })
  .extend({
    /** The user's message if the host saw it, else the receipt's claim about it. */
    turnTitle: z.string().nullable(),
    /** What an agent's call is about, since one tool's name stands for hundreds of them. */
    about: z.string().optional(),
    /** Each sensitive argument with its tag, or null where it has none. */
    origins: z.array(z.tuple([z.string(), originTagSchema.nullable()])),
    /** It was held for `private_data`, which no tag shows. */
    mayLeak: z.boolean().optional(),
    /** Its line stands at or after a break in the log's chain. */
    unverified: z.boolean().optional(),
    /** More for the text filter to look in, in lower case: target, reason codes and the start of the arguments. */
    searchText: z.string(),
  });
export type CallRow = z.infer<typeof callRowSchema>;

export function rowOf(record: CallRecord): CallRow {
  const sensitive = new Set([...Object.keys(record.originEvidence), ...Object.keys(record.originTags)]);
  const codes = record.reasons.map((reason) => reason.code).join(" ");
  const args = JSON.stringify(record.arguments).slice(0, SEARCHABLE_ARGUMENT_CHARACTERS);
  return {
    id: record.id,
    conversation: record.conversation,
    at: record.at,
    pending: record.pending,
    tool: record.tool,
    turnId: record.turnId,
    intentHash: record.intentHash,
    verdict: record.verdict,
    executed: record.executed,
    ...(record.dispatchedBy && { dispatchedBy: record.dispatchedBy, about: aboutOf(record) }),
    enforced: record.enforced,
    mode: record.mode,
    locksOff: record.locksOff,
    approval: record.approval,
    reconciliation: record.reconciliation,
    retryOf: record.retryOf,
    auditError: record.auditError,
    turnTitle: (record.userSaid ?? record.receipt?.userIntent)?.slice(0, TITLE_CHARACTERS) ?? null,
    origins: [...sensitive].map((name) => [name, record.originTags[name] ?? null]),
    ...(mayLeak(record) && { mayLeak: true }),
    searchText: `${record.target ?? ""} ${codes} ${args}`.toLowerCase(),
  };
}

function aboutOf({ target, conversation }: CallRecord): string {
  const named = (target ?? "").replace(/^[a-z]+(?::|$)/, "");
  return named.replaceAll(`${conversation.agent?.folder}/`, "").replace(/\s+/g, " ").slice(0, TITLE_CHARACTERS);
}
