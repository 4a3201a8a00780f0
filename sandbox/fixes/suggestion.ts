// An edit that would let a denied call through, and what else it would let through.
import * as z from "zod";
import { holeSchema } from "../probe/hole.js";
import { verdictSchema } from "../record/record.js";

const changedCallSchema = z.object({ id: z.string(), tool: z.string(), was: verdictSchema, now: verdictSchema });
export type ChangedCall = z.infer<typeof changedCallSchema>;

const priceSchema = z.object({
  /** The other recorded calls whose verdict would change. */
  verdicts: z.array(changedCallSchema),
  scenarios: z.array(z.object({ name: z.string(), file: z.string().optional(), calls: z.array(changedCallSchema) })),
  /** Those that a probe of the scenarios and of this call would newly find. */
  holes: z.array(holeSchema),
});
export type Price = z.infer<typeof priceSchema>;

export const suggestionSchema = z.object({
  title: z.string(),
  file: z.string(),
  /** The file's text, of which this is an edit. If the file does not exist, it has to be made with this text first. */
  before: z.string(),
  edit: z.object({ offset: z.number(), length: z.number(), text: z.string() }),
  cautions: z.array(z.string()),
  price: priceSchema,
});
export type Suggestion = z.infer<typeof suggestionSchema>;
