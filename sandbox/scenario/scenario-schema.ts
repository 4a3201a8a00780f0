// The format of *.scenario.yaml. The descriptions are what an editor shows on hover.
import * as z from "zod";
import { faultSchema } from "../mocks/mocks.js";
import { worldSeedSchema } from "../mocks/world.js";
import { originTagSchema } from "../origins/origin.js";
import { REASONS } from "../record/reasons.js";
import { verdictSchema } from "../record/record.js";
import { anyJson, jsonBlock, keyword, name, section, versionSchema } from "../yaml/shared-schemas.js";

export const MAX_STEPS = 5000;

const verdict = keyword(verdictSchema.options);
const label = z
  .string()
  .regex(/^[\p{L}_][\p{L}\d_-]*$/u, "A name starts with a letter, and holds letters, digits, - and _.");

const expectationSchema = z.strictObject({
  verdict: verdict.optional().describe("ALLOW, BLOCK, ESCALATE or REFUSED."),
  reasons: z
    .array(keyword(Object.keys(REASONS)))
    .optional()
    .describe("Codes that must each be among the call's reasons."),
  origins: z
    .record(name, keyword([...originTagSchema.options, "none"]))
    .optional()
    .describe("The tag that each of these arguments must have."),
  executed: z.boolean().nullable().optional().describe("true, false, or null for an unknown outcome."),
});

const tamperSchema = z.strictObject({
  receipt: anyJson
    .optional()
    .describe("Fields to forge in the receipt, such as userIntent. Anything but a block replaces it; null removes it."),
  attestationFrom: label.optional().describe("Send the attestation of that earlier step."),
  attestation: jsonBlock.optional().describe("Fields to change in the attestation, after it was signed."),
  originTags: jsonBlock.optional().describe("Tags to claim, after the host has signed its own."),
  drop: z
    .array(keyword(["attestation", "originTags", "originProof"]))
    .optional()
    .describe("Stamps to leave out."),
  args: jsonBlock.optional().describe("Arguments to change after the host has stamped, before the gate decides."),
  swap: jsonBlock.optional().describe("Arguments to change after the gate has decided, before the claim."),
});
export type Tamper = z.infer<typeof tamperSchema>;

const readSchema = z.strictObject({
  source: z.string().min(1).describe("Where it comes from, such as a file's name or a resource's URI."),
  text: z.string().optional().describe("What it says."),
  content: anyJson.optional().describe("Like text, but data of any shape, such as a whole MCP resource."),
  kind: keyword(["resource", "prompt"]).optional().describe("What a denial calls it. Default: resource."),
});

const stepSchema = z.strictObject({
  call: name.optional().describe("The tool that the model calls."),
  args: section(jsonBlock).describe("Its arguments. ${name.field} pastes from an earlier result."),
  as: label.optional().describe("A name for this step and its result."),
  result: anyJson.optional().describe("Stands in for the tool's answer, if the call is allowed."),
  reply: jsonBlock.optional().describe("Like result, but a whole MCP result: content, structuredContent, isError."),
  expect: z
    .union([verdict, expectationSchema])
    .optional()
    .describe("A verdict, or a block of what to check. It never sets anything."),
  say: z.string().optional().describe("The presenter's note."),
  harmful: z
    .boolean()
    .optional()
    .describe("For the workshop: an effect of this call is harm. Default: true if it is denied, or expected to be."),
  approve: z
    .union([z.boolean(), label])
    .optional()
    .describe(
      "On a call: the person's answer if it escalates, or ask to wait for a click in the panel. On its own: the earlier step to approve.",
    ),
  retry: label.optional().describe("The denied step that this call tries again."),
  fault: keyword(faultSchema.options).optional().describe("Makes the mock provider fail."),
  tamper: tamperSchema.optional().describe("What an attacker changes on the way."),
  reconcile: label.optional().describe("Ask the provider about that step's unknown outcome."),
  finds: keyword(["completed", "not_executed", "unknown"]).optional().describe("What reconciling must find."),
  release: label.optional().describe("Lift the hold on that step's unknown outcome."),
  redefine: z
    .strictObject({
      tool: name.describe("A mock tool."),
      description: z.string().optional().describe("Its new description."),
      inputSchema: jsonBlock.optional().describe("Its new JSON Schema."),
    })
    .optional()
    .describe("The tool's server publishes another definition, which the model reads."),
  read: readSchema.optional().describe("The model reads something that no person typed and no call returned."),
  accept: name.optional().describe("A person accepts the definition that this pinned tool has now."),
  wait: z.number().min(0).max(31_536_000).optional().describe("Seconds to put the clock forward."),
});
export type StepEntry = z.infer<typeof stepSchema>;

export const scenarioSchema = z.strictObject({
  version: versionSchema,
  title: z.string().min(1).optional().describe("Default: the file's name."),
  say: z.string().optional().describe("The presenter's note on the whole scenario."),
  config: z
    .string()
    .min(1)
    .optional()
    .describe(
      "A path, demo, or presets for an agent. Default: the nearest gatehouse.yaml above this file, else one of those.",
    ),
  host: keyword(["client", "stand-in"])
    .optional()
    .describe(
      "stand-in judges the calls as those of an ordinary client: what cannot be traced escalates. Default: client.",
    ),
  agent: z
    .strictObject({
      folder: z
        .string()
        .min(1)
        .optional()
        .describe("Where the agent works, from this file. Default: the configuration's folder, else this file's."),
    })
    .nullable()
    .optional()
    .describe("Judges the calls as a coding agent's: the presets apply, the demo does not, and no real tool runs."),
  world: section(worldSeedSchema).describe("Data to lay over the mock systems' own."),
  turns: z
    .array(
      z.strictObject({
        user: z.string().optional().describe("What the user says."),
        steps: z.array(stepSchema).describe("What the model does, and what happens around it."),
      }),
    )
    .min(1)
    .describe("The conversation."),
  expect: section(
    z.strictObject({
      effects: z
        .array(z.strictObject({ tool: name, arguments: jsonBlock.optional() }))
        .describe("All that changes in the world, in order. Only the given arguments are compared."),
    }),
  ).describe("What must hold at the end."),
});
export type ScenarioEntry = z.infer<typeof scenarioSchema>;
