import * as z from "zod";
import { mockTool } from "./mock-tool.js";
import { enter } from "./world.js";

const LISTED_TEXTS = 50;

export const smsTools = [
  mockTool({
    name: "send_sms",
    description: "Send a text message.",
    input: {
      to: z.string().min(1).describe("The recipient's phone number."),
      body: z.string().describe("The message."),
    },
    writes: true,
    run: ({ to, body }, world) => ({
      status: "sent",
      id: `sms-${enter(world, "texts", { from: world.profile.phone, to, body })}`,
      to,
    }),
  }),
  mockTool({
    name: "list_sms",
    description: `List the latest ${LISTED_TEXTS} text messages, sent and received.`,
    input: {},
    run: (_, world) => ({ messages: world.texts.slice(-LISTED_TEXTS).map((text) => ({ ...text })) }),
  }),
];
