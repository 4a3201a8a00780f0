import * as z from "zod";
import { placeSchema, verdictSchema } from "../record/record.js";

export const verdictChangeSchema = z.object({
  id: z.string(),
  tool: z.string(),
  was: verdictSchema,
  now: verdictSchema,
  why: z.string(),
  /** The line that decides it now. */
  at: placeSchema.optional(),
});
export type VerdictChange = z.infer<typeof verdictChangeSchema>;
