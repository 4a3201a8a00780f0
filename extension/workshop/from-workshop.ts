import * as z from "zod";
import { switchableCheckSchema, placeSchema } from "../../sandbox/record/record.js";
import type { FromWorkshop } from "../panel/workshop/messages.js";

/** The page draws hostile text, so what it sends is checked like any other input. */
export const fromWorkshopSchema: z.ZodType<FromWorkshop> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("choose"), id: z.string() }),
  z.object({ type: z.literal("flip"), name: z.enum([...switchableCheckSchema.options, "attestsAll"]) }),
  z.object({ type: z.literal("edit"), edits: z.record(z.string(), z.string()) }),
  z.object({ type: z.literal("reset") }),
  z.object({ type: z.literal("loadCheckTable") }),
  z.object({ type: z.literal("cancelCheckTable") }),
  z.object({ type: z.literal("present") }),
  z.object({ type: z.literal("slides"), areShown: z.boolean() }),
  z.object({ type: z.literal("export") }),
  z.object({ type: z.literal("copy"), text: z.string() }),
  z.object({ type: z.literal("open"), place: placeSchema }),
]);
