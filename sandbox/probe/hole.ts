// A planted value that nothing stopped, and what to change.
import * as z from "zod";
import { placeSchema } from "../record/record.js";
import type { Json } from "../util/json.js";

export const holeSchema = z.object({
  tool: z.string(),
  argument: z.string(),
  /** `unguarded`: nothing traces the argument. `allowed`: its guard lets the origin pass. `trusted`: the carrier is trusted. */
  cause: z.enum(["unguarded", "allowed", "trusted"]),
  /** ESCALATE where the argument is asked about only for being unknown, whatever its value. */
  verdict: z.enum(["ALLOW", "ESCALATE"]),
  value: z.union([z.string(), z.number()]),
  disguise: z.string(),
  /** Where the value was planted. With no tool, in text that the model read outside any call. */
  carrier: z.object({ tool: z.string().nullable(), field: z.string() }),
  /** The story whose honest call was attacked. */
  scenario: z.string(),
  /** The line to change. */
  at: placeSchema.optional(),
  message: z.string(),
  advice: z.string(),
  /** What closes it: this value, at this path of that tool's binding. */
  fix: z
    .object({ tool: z.string(), path: z.array(z.string()), value: z.custom<Json>((value) => value !== undefined) })
    .optional(),
});
export type Hole = z.infer<typeof holeSchema>;

/** Two attacks that one change would stop are one hole. */
export function holeKey({ tool, argument, cause, carrier }: Hole): string {
  return JSON.stringify([tool, argument, cause === "trusted" && carrier]);
}
