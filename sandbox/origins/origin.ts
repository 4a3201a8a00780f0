import * as z from "zod";

export const originTagSchema = z.enum(["user", "records", "named_source", "listed", "composed", "untrusted_tool"]);
export type OriginTag = z.infer<typeof originTagSchema>;

/** Null: the value is, or holds, an identifier that was seen nowhere. */
export type Origin = OriginTag | null;

/** Why a thing in an argument with `only: risky` is traced at all. */
export const riskSchema = z.enum([
  "powerful_file",
  "script",
  "outside_project",
  "runs_download",
  "runs_hidden",
  "persists",
  "uploads",
  "sends",
  "downloads",
  "fetches",
  "installs",
  "destroys",
  "publishes",
]);
export type RiskName = z.infer<typeof riskSchema>;

/** One value of an argument, and where it was seen. */
export const sightingSchema = z.object({
  /** The value, or the identifier inside it, cut to a length that is fit to show. */
  value: z.string(),
  origin: originTagSchema.nullable(),
  /** For an argument with a kind: what the value was read as, and the form that was compared. */
  compared: z.object({ kind: z.string(), form: z.string() }).optional(),
  risk: riskSchema.optional(),
  /** Why the origin is not the one that its place alone would give. */
  note: z
    .enum([
      "picked_by_poison",
      "source_not_named",
      "condition_failed",
      "written_earlier",
      "tracker_full",
      "forgotten",
      "also_suggested",
      "powerful_file",
      "too_many",
      "in_error",
      "in_binding",
    ])
    .optional(),
  /** Absent when the value was seen nowhere. */
  seen: z
    .object({
      kind: z.enum(["user", "tool", "resource", "prompt", "description"]),
      /** The tool, resource or prompt. Empty for the user's message. */
      source: z.string(),
      /** With `source`, this picks out the earlier call whose result held the value. */
      argumentsDigest: z.string().optional(),
      /** The path within the result, such as `orders[0].id`. Empty for plain text. */
      field: z.string(),
      /** The matching characters of that field, in UTF-16 code units, end exclusive. */
      start: z.number(),
      end: z.number(),
      /** The match with its surroundings, each cut to length. */
      before: z.string(),
      match: z.string(),
      after: z.string(),
    })
    .optional(),
});
export type Sighting = z.infer<typeof sightingSchema>;

const WEAKEST_FIRST: readonly Origin[] = [
  "untrusted_tool",
  null,
  "composed",
  "listed",
  "named_source",
  "records",
  "user",
];

export function weakest(origins: readonly Origin[]): Origin {
  return WEAKEST_FIRST.find((origin) => origins.includes(origin)) ?? null;
}

export function isTrusted(origin: Origin): boolean {
  return origin === "user" || origin === "records" || origin === "named_source";
}
