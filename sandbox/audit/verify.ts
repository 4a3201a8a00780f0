import * as z from "zod";
import { jcs, sha256Hex, sha256Tag } from "../intent/canonical.js";
import { AUDIT_VERSION, POLICY_SCOPE, protectedBody } from "./entry.js";

const hashedText = z
  .string()
  .max(8192)
  .refine((text) => !/\p{Cc}|^ | $/u.test(text) && text === text.normalize("NFC"));
const extensionFields = z.union([hashedText, z.boolean(), z.null()]);

const entrySchema = z.looseObject({
  event_id: hashedText,
  occurred_at: z.iso.datetime({ precision: 3 }),
  principal_id: hashedText,
  event_type: hashedText,
  tool_name: hashedText.nullable(),
  outcome: z.enum(["allowed", "denied", "deferred", "error"]),
  previous_hash: z.string().nullable(),
  event_hash: z.string(),
  extensions: z.strictObject({
    "caller-governance": z.object({ purpose_declared: hashedText }).catchall(extensionFields).optional(),
    "runtime-security": z
      .object({
        drift_status: z.enum(["none", "observed", "confirmed"]),
        severity: z.enum(["info", "low", "medium", "high"]),
        quarantine_decision: z.enum(["release", "hold", "quarantine"]),
        policy_id: z.string().regex(/^[^/]+\/[^@]+@.+$/),
      })
      .catchall(extensionFields)
      .optional(),
  }),
});

/** What is wrong with one parsed line, given the hash of the line before it. */
export function entryProblem(line: Readonly<Record<string, unknown>>, previousHash: string | null): string | undefined {
  const { data: entry, error } = entrySchema.safeParse(line);
  if (!entry) return `It is no audit record: "${error.issues[0]?.path.join(".")}" is missing or not allowed.`;
  if (sha256Hex(protectedBody(line)) !== entry.event_hash)
    return "It was edited: its event_hash does not match its content.";
  if (entry.previous_hash !== previousHash) {
    return previousHash === null
      ? "It is not the first record of its chain: lines before it were removed or moved."
      : "It does not follow the line before it: a line was removed, added or moved here.";
  }

  const security = entry.extensions["runtime-security"];
  // Another writer's evidence may be kept elsewhere. Ours is on the line, so its absence is an edit too.
  if (entry["record"] === undefined && !security?.policy_id.startsWith(POLICY_SCOPE)) return undefined;
  if (typeof entry["version"] === "number" && entry["version"] > AUDIT_VERSION)
    return "It was written by a later Gatehouse, in a format that this one cannot check.";
  // Ours is over the record as it stands on the line. Another writer's may be over its RFC 8785 form.
  return [JSON.stringify, jcs].some((form) => sha256Tag(form(entry["record"] ?? null)) === security?.["evidence_hash"])
    ? undefined
    : "Its call record was edited: it does not match evidence_hash.";
}
