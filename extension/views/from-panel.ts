import * as z from "zod";
import { callActionSchema } from "../../sandbox/editor/protocol.js";
import { placeSchema } from "../../sandbox/record/record.js";
import { type JsonObject, isJsonObject } from "../../sandbox/util/json.js";
import type { FromPanel } from "../panel/messages.js";

const jsonObject = z.custom<JsonObject>(isJsonObject);

/** The panel draws hostile text, so what it sends is checked like any other input. */
export const fromPanelSchema: z.ZodType<FromPanel> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("load"), id: z.string() }),
  z.object({ type: z.literal("loadSources"), id: z.string(), argument: z.string() }),
  z.object({ type: z.literal("loadFlow"), id: z.string() }),
  z.object({ type: z.literal("debug"), id: z.string() }),
  z.object({ type: z.literal("resend"), id: z.string(), arguments: jsonObject, underOwn: z.boolean().optional() }),
  z.object({ type: z.literal("loadFixes"), id: z.string() }),
  z.object({ type: z.literal("cancelFixes") }),
  z.object({ type: z.literal("applyFix"), fixId: z.string() }),
  z.object({ type: z.literal("saveTurn"), id: z.string() }),
  z.object({ type: z.literal("act"), id: z.string(), action: callActionSchema }),
  z.object({ type: z.literal("userSaid"), userSaid: z.string(), clientId: z.string().nullable() }),
  z.object({ type: z.literal("callTool"), tool: z.string(), arguments: jsonObject }),
  z.object({ type: z.literal("acceptDefinition"), tool: z.string(), definition: jsonObject }),
  z.object({ type: z.literal("dismissChanges") }),
  z.object({ type: z.literal("copy"), text: z.string() }),
  z.object({ type: z.literal("open"), place: placeSchema }),
  z.object({
    type: z.literal("command"),
    command: z.enum([
      "replay",
      "restart",
      "showLog",
      "showProblems",
      "closeAuditLog",
      "revealAuditLog",
      "copyClientConfiguration",
      "chooseMode",
      "connectAgent",
      "reviewLastConversation",
    ]),
  }),
]);
