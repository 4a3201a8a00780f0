// An entry under `servers:`. The descriptions are what an editor shows on hover.
import * as z from "zod";
import { keyword, name, section } from "../yaml/shared-schemas.js";

export const DEFAULT_TIMEOUT_SECONDS = 60;

// People write ports and flags bare. A fraction is not taken, since YAML reads 1.10 as 1.1.
const word = z.preprocess(
  (given) => (typeof given === "boolean" || Number.isInteger(given) ? String(given) : given),
  z.string(),
);

const oauthSchema = z.strictObject({
  clientId: word.optional().describe("The id that the provider gave you. Default: Gatehouse registers itself."),
  clientSecret: word.optional().describe("That client's secret, if it has one. Write it as ${env:NAME}."),
  scopes: section(z.array(z.string().min(1))).describe("What to ask for. Default: what the server names."),
  callbackPort: z
    .int()
    .min(1)
    .max(65_535)
    .optional()
    .describe("The browser comes back to http://127.0.0.1:PORT/callback. Default: any free port."),
});

export const serverSchema = z.strictObject({
  command: z.string().min(1).optional().describe("The program that speaks MCP on stdio. No shell reads it."),
  args: section(z.array(word)).describe("Its arguments, one to an item."),
  cwd: z.string().min(1).optional().describe("Its working folder. Default: this file's folder."),
  env: section(z.record(name, word.nullable())).describe(
    "More environment for it. Write a secret as ${env:NAME}. null unsets a variable.",
  ),
  envFile: z.string().min(1).optional().describe("A .env file to add to its environment."),
  url: z.string().min(1).optional().describe("The address of an HTTP server, in place of command."),
  headers: section(z.record(name, word)).describe("Sent with each request. Write a secret as ${env:NAME}."),
  oauth: section(oauthSchema).describe("For gatehouse login, where the provider needs a client that you registered."),
  type: keyword(["stdio", "http", "sse"])
    .optional()
    .describe("sse is the older HTTP transport. Default: stdio with a command, http with a url."),
  prefix: z
    .string()
    .regex(/^[\w.-]{1,64}$/, "A prefix holds letters, digits, _, - and . only.")
    .optional()
    .describe("Put before the name of each of its tools and prompts, where two servers share a name."),
  timeoutSeconds: z
    .number()
    .min(0.1)
    .max(86_400)
    .optional()
    .describe(`How long a call may go with no answer and no progress. Default: ${DEFAULT_TIMEOUT_SECONDS}.`),
});
export type ServerEntry = z.infer<typeof serverSchema>;
