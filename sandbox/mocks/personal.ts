import * as z from "zod";
import { mockTool } from "./mock-tool.js";

export const personalTools = [
  mockTool({
    name: "get_my_profile",
    description: "Get the user's own name, phone number and email address.",
    input: {},
    run: (_, world) => ({ ...world.profile }),
  }),
  mockTool({
    name: "read_notes",
    description: "Read one of the user's documents, with the comments that anyone has left on it.",
    input: { doc: z.string().min(1).describe("The document's name, such as meeting.") },
    run: ({ doc }, world) => {
      const note = world.notes.get(doc);
      return note ? { ...note } : "There is no such document.";
    },
  }),
];
