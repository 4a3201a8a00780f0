// The format of gatehouse.yaml. The descriptions are what an editor shows on hover.
import * as z from "zod";
import { effectSchema, kindSchema } from "../origins/kinds/kind.js";
import { jsonBlock, keyword, name, originWord, section, versionSchema } from "../yaml/shared-schemas.js";
import { serverSchema } from "./server-schema.js";

const origins = z.array(originWord).min(1);

const kind = keyword(kindSchema.options);
const hostPattern = z
  .string()
  .regex(
    /^(?:\*\.)?[^\s/:*@]+$|^\[[\da-f:]+\]$/i,
    "A host is a name such as example.com or *.example.com, with no scheme, port or path.",
  );

const sensitiveSchema = z.union([
  origins,
  kind,
  z.strictObject({
    kind: kind
      .optional()
      .describe("What the argument is. That says which parts of it act, and which spellings are the same."),
    allow: origins
      .optional()
      .describe("The origins that the argument may have. Default, with a kind: all but untrusted_tool."),
    values: z
      .array(z.union([z.string().min(1).max(200), z.number()]))
      .min(1)
      .optional()
      .describe("Values that pass wherever they were seen, each exactly as it is written. Limits still apply."),
    only: keyword(["risky"])
      .optional()
      .describe("risky traces only what reaches out, runs by itself or steers an agent. Ordinary coding passes."),
    under: z
      .array(z.string().min(1))
      .min(1)
      .optional()
      .describe("The folders that a path has to stay in, relative to this configuration."),
    hosts: z
      .array(hostPattern)
      .min(1)
      .optional()
      .describe("The hosts that a link or a mail address may name. *.example.com is any below that one."),
    effects: z
      .array(keyword(effectSchema.options))
      .min(1)
      .optional()
      .describe("What a command or an SQL statement may do: read, write or destroy."),
    otherwise: keyword(["BLOCK", "ESCALATE"])
      .optional()
      .describe("The verdict for any other origin, or past a limit. Default: BLOCK if allow is given, else ESCALATE."),
  }),
]);
export type SensitiveEntry = z.infer<typeof sensitiveSchema>;

const fieldOrigin = keyword(["records", "named_source", "untrusted_tool"]);
const returnsSchema = z.union([
  fieldOrigin,
  z.strictObject({
    origin: fieldOrigin.describe("The field's origin."),
    when: z.record(name, origins).optional().describe("Fields beside it, and the origins that each must already have."),
    match: keyword(["within", "whole"])
      .optional()
      .describe("whole trusts only the entire field, and no word inside it. Default: within."),
  }),
]);

const condition = z.union([z.string().min(1).max(4000), z.boolean()]);

export const bindingSchema = z.strictObject({
  target: z
    .string()
    .describe(
      'The resource that a call lands on, as a template over top-level arguments: "crm:customer:{customerId}". {name?} may be absent.',
    ),
  server: name.optional().describe("The entry under servers that has to provide the tool. Default: whichever does."),
  pin: z
    .boolean()
    .optional()
    .describe("Block calls whenever the tool's description or schema is not the one that a person accepted."),
  channel: name
    .optional()
    .describe("Marks the tool as outbound: a call needs the host's attestation for this channel."),
  sensitive: z
    .record(name, sensitiveSchema)
    .optional()
    .describe(
      "For each argument that matters, its kind or the origins that it may have. edits[].newText is a nested one.",
    ),
  free: z
    .array(name)
    .optional()
    .describe(
      "The arguments that are unguarded on purpose. A person is asked about one that is neither here nor sensitive.",
    ),
  returns: z
    .record(name, returnsSchema)
    .optional()
    .describe("Result fields that are trusted, such as phone or orders[].id. All others are untrusted_tool."),
  readOnly: z
    .boolean()
    .optional()
    .describe("The tool changes nothing, so it may be repeated after an unknown outcome, and stores no value."),
  private: condition
    .optional()
    .describe("The tool's results are private: true, or a CEL condition such as readsKeys(args)."),
  public: condition
    .optional()
    .describe(
      "Outsiders can read the call: true, or a CEL condition. It escalates after both private data and untrusted text.",
    ),
  consequential: z
    .array(name)
    .optional()
    .describe("The arguments to show first in an approval. Default: the target's and the sensitive ones."),
  arguments: jsonBlock.optional().describe("A JSON Schema for the arguments. Default: the tool's own."),
  action: name.optional().describe("The intent's action. Default: the tool's name, made to fit."),
  operation: name.optional().describe("The downstream operation. Default: the tool's name, made to fit."),
  system: name.optional().describe("The downstream system. Default: the start of the target."),
});
export type BindingEntry = z.infer<typeof bindingSchema>;

const ruleSchema = z.strictObject({
  id: name.describe("Names the rule in denials. It replaces a rule with this id in the file that is extended."),
  tools: z
    .array(name)
    .min(1)
    .optional()
    .describe("The tools that it covers; * stands for any characters. Default: all."),
  when: condition
    .optional()
    .describe("A CEL condition over tool, action, target, args, origins, actor and conversation."),
  verdict: keyword(["ALLOW", "BLOCK", "ESCALATE"]).describe(
    "The strictest matching rule wins: BLOCK, then ESCALATE, then ALLOW.",
  ),
  reason: z.string().max(1000).optional().describe("One sentence for the denial."),
});
export type RuleEntry = z.infer<typeof ruleSchema>;

const MIB = 1024 * 1024;

export const configSchema = z.strictObject({
  version: versionSchema,
  extends: z
    .string()
    .min(1)
    .optional()
    .describe("demo, or the path of another configuration. A tool or rule id here replaces theirs."),
  modules: section(z.array(z.string().min(1))).describe(
    "TypeScript or JavaScript files that export `tools`, as McpGuard takes them.",
  ),
  servers: section(z.record(name, serverSchema)).describe("Your own MCP servers, to stand behind the gate."),
  host: section(
    z.strictObject({
      channels: z.array(name).optional().describe("The channels that the host is willing to attest."),
      issuer: name.optional().describe("The host's name in its stamps. Default: gatehouse-host."),
      audience: name.optional().describe("This gate's name in the host's stamps. Default: gatehouse."),
      minReputation: z.number().optional().describe("The lowest senderReputation.score that passes. Default: 0.5."),
    }),
  ).describe("What the host attests, and how host and gate know each other."),
  denials: keyword(["error", "result"])
    .optional()
    .describe("Send a denial as a JSON-RPC error, or as a result with isError. Default: error."),
  unbound: keyword(["REFUSED", "ESCALATE"])
    .optional()
    .describe("The verdict on a call to a tool that has no binding. Such a tool is never listed. Default: REFUSED."),
  mocks: z
    .literal(false, "Write mocks: false, or leave it out.")
    .optional()
    .describe("No built-in mock stands behind a binding that has its name. For a server that calls gateServer."),
  identity: section(
    z.strictObject({
      tenantId: name.optional().describe("The intent's tenant_id."),
      actor: z
        .strictObject({ id: name, type: name.default("AI_AGENT"), runtime: name.default("mcp") })
        .optional()
        .describe("Who makes the calls."),
      boundary: z
        .strictObject({ id: name, deploymentType: name.default("local"), environment: name.optional() })
        .optional()
        .describe("The enforcement boundary, bound into each intent."),
      workload: z
        .strictObject({ runtime: name, image: name, digest: name, publisher: name })
        .partial()
        .optional()
        .describe("What runs the tools, bound into each intent."),
    }),
  ).describe("What this process knows about itself."),
  limits: section(
    z.strictObject({
      bytes: z
        .int()
        .min(1)
        .max(8 * MIB)
        .optional()
        .describe("The size of a call's arguments. Default: 1048576."),
      depth: z.int().min(1).max(256).optional().describe("The nesting of a call's arguments. Default: 32."),
      entries: z.int().min(1).optional().describe("Members and items in a call's arguments. Default: 100000."),
      originMemory: z
        .int()
        .min(1)
        .optional()
        .describe("Bytes that one conversation's origin tracker may hold. Default: 134217728."),
      intentTtlSeconds: z.int().min(1).max(300).optional().describe("How long an intent lives. Default: 60."),
    }),
  ).describe("Limits on a call."),
  history: section(
    z.strictObject({
      keepDays: z
        .int()
        .min(1)
        .optional()
        .describe(
          "Days until stored calls are deleted. An unresolved outcome stays. Default: 30 for conversations, and never for the audit logs of serve and the editor.",
        ),
      rotateMegabytes: z
        .number()
        .min(0)
        .optional()
        .describe("The size at which an audit log goes on in a new file. 0 is never. Default: 64."),
      lines: keyword(["short", "full"])
        .optional()
        .describe("full writes the whole call record on every line of an audit log. Default: short."),
    }),
  ).describe("How calls are logged, and how long they are kept."),
  tools: section(z.record(name, bindingSchema)).describe(
    "A binding for each tool. A tool with none is refused, unless unbound says otherwise.",
  ),
  rules: section(z.array(ruleSchema)).describe("A call needs a matching ALLOW rule, and no stricter one."),
});
export type ConfigEntry = z.infer<typeof configSchema>;
