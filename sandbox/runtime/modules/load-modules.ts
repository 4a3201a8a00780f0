// `modules`: tools and bindings that the user declares in TypeScript, in the shape that McpGuard takes.
import { basename } from "node:path";
import * as z from "zod";
import { type ConfiguredBinding, buildBinding, readsExposure } from "../../config/bindings.js";
import type { Config } from "../../config/config.js";
import { bindingSchema } from "../../config/config-schema.js";
import { DEMO_CONFIG } from "../../config/locate.js";
import type { Tool } from "../../gate/tool.js";
import type { ArgumentsSchema } from "../../guard/arguments.js";
import type { GuardedTool } from "../../guard/guard.js";
import { type Answer, structuredResult, textResult } from "../../record/answer.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { InputError, type Problem, startOf, throwIfErrors } from "../../yaml/problem.js";
import { parsed } from "../../yaml/validate.js";
import type { Path } from "../../yaml/yaml-file.js";
import type { ModuleRun } from "./module-run.js";
import { type ModuleListeners, runModule } from "./run-module.js";
import type { SourceLocator } from "./source-locator.js";

type ZodLike = ArgumentsSchema & { toJSONSchema(options: object): JsonObject };

const aFunction = <Shape>(key: string) =>
  z.custom<Shape>((value) => typeof value === "function", `"${key}" has to be a function.`);
const moduleBindingSchema = bindingSchema.omit({ arguments: true, server: true, pin: true }).extend({
  tool: z.string().min(1),
  description: z.string().optional(),
  argumentsSchema: z.custom<ZodLike>(
    (value) => isJsonObject(value) && typeof value["toJSONSchema"] === "function",
    '"argumentsSchema" has to be a zod schema.',
  ),
});
const moduleToolSchema = z.object({
  binding: moduleBindingSchema,
  description: z.string().optional(),
  invoke: aFunction<GuardedTool["invoke"]>("invoke"),
  reconcile: aFunction<NonNullable<GuardedTool["reconcile"]>>("reconcile").optional(),
});
type ModuleTool = z.infer<typeof moduleToolSchema>;

/** Runs each module, and adds its tools and bindings. A binding in the user's own YAML replaces a module's. */
export async function withModules(config: Config, listeners: ModuleListeners = {}): Promise<Config> {
  if (config.modules.length === 0) return config;
  const bindings = new Map(config.bindings);
  const provided = new Map(config.provided);
  const files = new Set(config.files);
  const runningModules: ModuleRun[] = [];
  const problems: Problem[] = [];

  for (const file of config.modules) {
    const { exported, sources, run } = await runModule(file, listeners);
    runningModules.push(run);
    for (const source of sources) files.add(source.file);
    for (const [index, declared] of toolsOf(exported, file).entries()) {
      const name = nameOf(declared) ?? `tools[${index}]`;
      const written = sources.find((source) => source.bindings.has(name));
      const locator = written ?? sources.find((source) => source.mention(name)) ?? sources[0];
      const placed = (path: Path): Path => [name, ...(path[0] === "binding" ? path.slice(1) : path)];
      const { data: tool, problems: found } = parsed(declared, moduleToolSchema, locator, placed);
      if (!tool)
        problems.push(...found.map((one) => (written ? one : { ...one, message: `Tool "${name}": ${one.message}` })));
      else if (provided.has(name))
        problems.push(locator.problem([name], `Two modules' tools are named "${name}". Rename one.`));
      else {
        provided.set(name, toolOf(tool, basename(file), run));
        const inYaml = bindings.get(name);
        if (!inYaml || inYaml.at?.file === DEMO_CONFIG) bindings.set(name, bindingOf(tool, locator, problems));
      }
    }
  }
  throwIfErrors(problems);
  const exposed = { readsExposure: readsExposure(bindings, config.rules) };
  return { ...config, ...exposed, bindings, provided, runningModules, files: [...files] };
}

function toolsOf(exported: unknown, file: string): unknown[] {
  const { tools, default: main } = exported as { tools?: unknown; default?: { tools?: unknown } };
  const list = [tools, main?.tools, main].find((candidate) => Array.isArray(candidate));
  if (list) return list;
  throw new InputError([
    {
      ...startOf(file),
      severity: "error",
      message: "The module has to export a list: export const tools = [{ binding, invoke }].",
    },
  ]);
}

function nameOf(declared: unknown): string | undefined {
  return z.object({ binding: z.object({ tool: z.string() }) }).safeParse(declared).data?.binding.tool;
}

function bindingOf({ binding }: ModuleTool, locator: SourceLocator, problems: Problem[]): ConfiguredBinding {
  return buildBinding(binding.tool, binding, { yaml: locator, path: [binding.tool] }, problems);
}

function toolOf(
  { binding, description = binding.description ?? "", invoke, reconcile }: ModuleTool,
  server: string,
  run: ModuleRun,
): Tool {
  const inputSchema = {
    type: "object",
    ...binding.argumentsSchema.toJSONSchema({ io: "input", unrepresentable: "any", target: "draft-7" }),
  };
  return {
    definition: { name: binding.tool, description, inputSchema },
    argumentsSchema: binding.argumentsSchema,
    server,
    invoke: async (args, { idempotencyKey }) => answerOf(await run.enter(() => invoke(args, { idempotencyKey }))),
    reconcile: reconcile && ((idempotencyKey) => run.enter(() => reconcile(idempotencyKey))),
  };
}

/** A module's tool may return an MCP result, or just its data. */
function answerOf(returned: unknown): Answer {
  const value = JSON.parse(JSON.stringify(returned) ?? "null") as Json;
  if (!isJsonObject(value)) return { result: textResult(typeof value === "string" ? value : JSON.stringify(value)) };
  const { content } = value;
  const isResult =
    Array.isArray(content) && content.every((block) => isJsonObject(block) && typeof block["type"] === "string");
  return { result: isResult ? value : structuredResult(value) };
}
