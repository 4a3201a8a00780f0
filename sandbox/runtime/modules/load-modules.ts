// `modules`: tools and bindings that the user declares in TypeScript, in the shape that McpGuard takes.
import { createRequire } from "node:module";
import { basename, resolve, sep } from "node:path";
import * as z from "zod";
import { type ConfiguredBinding, buildBinding } from "../../config/bindings.js";
import type { Config } from "../../config/config.js";
import { bindingSchema } from "../../config/config-schema.js";
import { DEMO_CONFIG } from "../../config/locate.js";
import type { Tool } from "../../gate/tool.js";
import type { ArgumentsSchema } from "../../guard/arguments.js";
import { bindMcpInvocation } from "../../guard/bind.js";
import { NotDispatchedError } from "../../guard/execute.js";
import { type GuardedTool, McpGuard } from "../../guard/guard.js";
import { createLocalAuthority } from "../../guard/local-authority.js";
import { packageFile } from "../../package-files.js";
import { type Answer, structuredResult, textResult } from "../../record/answer.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { suggest } from "../../util/nearest.js";
import { messageOf } from "../../util/text.js";
import { InputError, type Problem, startOf, throwIfErrors } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";
import type * as Loader from "./module-loader.js";
import { SourceLocator } from "./source-locator.js";

const LIBRARY = { McpGuard, NotDispatchedError, bindMcpInvocation, createLocalAuthority };

type ZodLike = ArgumentsSchema & { toJSONSchema(options: object): JsonObject };

const aFunction = <Shape>() => z.custom<Shape>((value) => typeof value === "function", "This has to be a function.");
const moduleBindingSchema = bindingSchema.omit({ arguments: true, server: true, pin: true }).extend({
  tool: z.string().min(1),
  description: z.string().optional(),
  argumentsSchema: z.custom<ZodLike>(
    (value) => isJsonObject(value) && typeof value["toJSONSchema"] === "function",
    "This has to be a zod schema.",
  ),
});
const moduleToolSchema = z.object({
  binding: moduleBindingSchema,
  description: z.string().optional(),
  invoke: aFunction<GuardedTool["invoke"]>(),
  reconcile: aFunction<NonNullable<GuardedTool["reconcile"]>>().optional(),
});
type ModuleTool = z.infer<typeof moduleToolSchema>;

/** Runs each module, and adds its tools and bindings. A binding in the user's own YAML replaces a module's. */
export async function withModules(config: Config): Promise<Config> {
  if (config.modules.length === 0) return config;
  const bindings = new Map(config.bindings);
  const provided = new Map(config.provided);
  const files = new Set(config.files);
  const problems: Problem[] = [];

  for (const file of config.modules) {
    const { exported, sources } = await run(file);
    for (const source of sources) files.add(source.file);
    for (const [index, declared] of toolsOf(exported, file).entries()) {
      const name = nameOf(declared) ?? `tools[${index}]`;
      const locator = sources.find((source) => source.offsetOf(name) >= 0) ?? sources[0];
      const { data: tool, error } = moduleToolSchema.safeParse(declared);
      if (!tool)
        problems.push(
          ...error.issues.map((issue) => locator.problem([name, ...issue.path.slice(1)], explain(name, issue))),
        );
      else if (provided.has(name))
        problems.push(locator.problem([name], `Two modules' tools are named "${name}". Rename one.`));
      else {
        provided.set(name, toolOf(tool, basename(file)));
        const inYaml = bindings.get(name);
        if (!inYaml || inYaml.at?.file === DEMO_CONFIG) bindings.set(name, bindingOf(tool, locator, problems));
      }
    }
  }
  throwIfErrors(problems);
  return { ...config, bindings, provided, files: [...files] };
}

async function run(file: string): Promise<{ exported: unknown; sources: [SourceLocator, ...SourceLocator[]] }> {
  const main = new SourceLocator(file, readText(file));
  const imported = new Set<string>();
  const { loadModule } = createRequire(import.meta.url)(packageFile("dist/module-loader.cjs")) as typeof Loader;
  try {
    const exported = await loadModule(file, { "mcp-gatehouse": LIBRARY }, (source) => imported.add(resolve(source)));
    const own = [...imported].filter((source) => source !== file && !source.includes("node_modules"));
    return { exported, sources: [main, ...own.map((source) => new SourceLocator(source, readText(source)))] };
  } catch (error) {
    throw new InputError([failureIn([file, ...imported], error)]);
  }
}

/** Places a syntax error by its message, and a thrown one by its stack. */
function failureIn(files: [string, ...string[]], error: unknown): Problem {
  const trace = `${messageOf(error)}\n${error instanceof Error ? error.stack : ""}`;
  const message = `The module cannot be loaded: ${messageOf(error).split("\n")[0]?.trim()}`;
  for (const text of trace.split("\n")) {
    // On Windows the loader writes paths with forward slashes.
    const file = files.find((candidate) => text.replaceAll("/", sep).includes(`${candidate}:`));
    const [, line, column] = /:(\d+):(\d+)\)?\s*$/.exec(text)?.map(Number) ?? [];
    if (file && line)
      return {
        file,
        line,
        column: column || 1,
        endLine: line,
        endColumn: (column || 1) + 1,
        severity: "error",
        message,
      };
  }
  return { ...startOf(files[0]), severity: "error", message };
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

function explain(name: string, issue: z.core.$ZodIssue): string {
  const [key] = issue.code === "unrecognized_keys" ? issue.keys : [];
  const cause =
    key === undefined ? issue.message : `Unknown key "${key}". ${suggest(key, Object.keys(moduleBindingSchema.shape))}`;
  return `Tool "${name}"${issue.path.length > 0 ? `, ${issue.path.join(".")}` : ""}: ${cause}`;
}

function bindingOf({ binding }: ModuleTool, locator: SourceLocator, problems: Problem[]): ConfiguredBinding {
  return buildBinding(binding.tool, binding, { yaml: locator, path: [binding.tool] }, problems);
}

function toolOf(
  { binding, description = binding.description ?? "", invoke, reconcile }: ModuleTool,
  server: string,
): Tool {
  const inputSchema = {
    type: "object",
    ...binding.argumentsSchema.toJSONSchema({ io: "input", unrepresentable: "any", target: "draft-7" }),
  };
  return {
    definition: { name: binding.tool, description, inputSchema },
    argumentsSchema: binding.argumentsSchema,
    server,
    invoke: async (args, { idempotencyKey }) => answerOf(await invoke(args, { idempotencyKey })),
    reconcile,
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
