// Everything around a call that a vector fixes, so that the same request gives the same bytes each time.
import * as z from "zod";
import type { Binding } from "../sandbox/gate/policy.js";
import type { ArgumentsSchema } from "../sandbox/guard/arguments.js";
import { originTagSchema } from "../sandbox/origins/origin.js";
import { jsonObject } from "./outcome.js";

const ARGUMENT_TYPES = { string: z.string(), number: z.number(), boolean: z.boolean(), object: jsonObject };

export const toolBindingSchema = z.strictObject({
  tool: z.string(),
  action: z.string(),
  system: z.string(),
  operation: z.string(),
  target: z.string(),
  consequential: z.array(z.string()),
  /** Each may be left out of a call. Absent: any arguments. */
  arguments: z.record(z.string(), z.enum(["string", "number", "boolean", "object"])).optional(),
  channel: z.string().optional(),
  sensitive: z.record(z.string(), z.array(originTagSchema)).optional(),
  /** What the rules say of this tool. Default: ALLOW. */
  rule: z.enum(["ALLOW", "BLOCK", "ESCALATE"]).optional(),
});
export type ToolBinding = z.infer<typeof toolBindingSchema>;

export const actorSchema = z.strictObject({ id: z.string(), type: z.string(), runtime: z.string().optional() });

export const captureSchema = z.strictObject({
  intent_id: z.string(),
  captured_at: z.iso.datetime(),
  ttl_seconds: z.int().min(1).max(300),
});

const text = z.string().optional();

export const deploymentSchema = z.strictObject({
  boundary: z
    .strictObject({
      boundaryId: z.string(),
      agentsafeVersion: z.string(),
      deploymentType: z.string(),
      environment: text,
    })
    .optional(),
  workload: z.strictObject({ runtime: text, image: text, digest: text, publisher: text }).optional(),
});

export const setupSchema = z.strictObject({
  identity: deploymentSchema.extend({ tenantId: z.string(), actor: actorSchema }),
  server: z.string(),
  transport: z.string(),
  capture: captureSchema,
  idempotency_key: text,
  host: z
    .strictObject({ secret: z.string().min(1), issuer: z.string(), audience: z.string(), min_reputation: z.number() })
    .optional(),
  tool_bindings: z.array(toolBindingSchema),
});
export type Setup = z.infer<typeof setupSchema>;

export function bindingOf(declared: ToolBinding): Binding & { argumentsSchema: ArgumentsSchema } {
  const { arguments: types, sensitive = {}, rule: _rule, ...binding } = declared;
  const members = Object.entries(types ?? {}).map(([name, type]) => [name, ARGUMENT_TYPES[type].optional()] as const);
  return {
    ...binding,
    argumentsSchema: types ? z.strictObject(Object.fromEntries(members)) : jsonObject,
    sensitive: new Map(Object.entries(sensitive).map(([name, origins]) => [name, { origins, otherwise: "BLOCK" }])),
    readOnly: false,
    returns: [],
  };
}
