import * as z from "zod";
import { callActionSchema } from "../../sandbox/cli/editor/protocol.js";
import { placeSchema } from "../../sandbox/gate/record.js";
import type { FromPanel } from "../panel/messages.js";

/** The panel draws hostile text, so what it sends is checked like any other input. */
export const fromPanelSchema: z.ZodType<FromPanel> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("load"), id: z.string() }),
  z.object({ type: z.literal("act"), id: z.string(), action: callActionSchema }),
  z.object({ type: z.literal("dismissChanges") }),
  z.object({ type: z.literal("copy"), text: z.string() }),
  z.object({ type: z.literal("open"), place: placeSchema }),
  z.object({
    type: z.literal("command"),
    command: z.enum(["replay", "restart", "showLog", "showProblems", "closeAuditLog", "revealAuditLog"]),
  }),
]);
