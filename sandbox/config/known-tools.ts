import type { ToolDefinition } from "../gate/tool.js";
import { Mocks } from "../mocks/mocks.js";
import { type JsonObject, isJsonObject, own } from "../util/json.js";
import type { Config } from "./config.js";
import { type DeclaredArguments, declaredArguments, understood } from "./json-schema.js";
import { isPresetName, withPresets } from "./presets.js";

/** What a check needs to know of a tool that a module or a server provides. */
export interface ProvidedTool {
  name: string;
  inputSchema: JsonObject;
  /** The entry under `servers` that provides it. Absent for a module's. */
  server?: string;
  /** Its arguments are checked by its own code, and `inputSchema` only describes them. */
  checksItself?: boolean;
  /** Its binding is in a module. */
  boundInCode: boolean;
  /** The tool says of itself that it changes nothing. */
  readOnlyHint: boolean;
  /** It says that it does, where other tools say nothing. */
  saysItWrites?: boolean;
  destructiveHint?: boolean;
  description?: string;
  outputSchema?: JsonObject;
}

let mockSchemas: Map<string, () => JsonObject> | undefined;

export function providedTools({ provided, bindings, servers }: Config): ProvidedTool[] {
  return Array.from(provided, ([name, { definition, server, ownName }]) => ({
    ...providedToolOf(definition, servers.find((configured) => configured.name === server)?.name),
    checksItself: ownName === undefined,
    boundInCode: bindings.get(name)?.at?.file.match(/\.ya?ml$/i) === null,
  }));
}

export function providedToolOf(
  { name, inputSchema, outputSchema, description, annotations }: ToolDefinition,
  server: string | undefined,
): ProvidedTool {
  const hint = (key: string) => (isJsonObject(annotations) ? own(annotations, key) : undefined);
  return {
    name,
    server,
    inputSchema,
    boundInCode: false,
    readOnlyHint: hint("readOnlyHint") === true,
    saysItWrites: hint("readOnlyHint") === false || hint("destructiveHint") === true,
    destructiveHint: hint("destructiveHint") === true,
    description: typeof description === "string" ? description : undefined,
    outputSchema: isJsonObject(outputSchema) ? outputSchema : undefined,
  };
}

/** The tools that a configuration can speak of, and their arguments where those are known. */
export class KnownTools {
  readonly provided: ReadonlyMap<string, ProvidedTool>;
  /** False while modules or servers have not been asked, so that an unknown name may yet be a tool. */
  readonly complete: boolean;
  /** Those with a binding, in YAML or in code. */
  readonly bound: string[];
  readonly #config: Config;
  readonly #arguments = new Map<string, DeclaredArguments | undefined>();
  #presetNames: string[] | undefined;

  constructor(config: Config, provided: readonly ProvidedTool[] | undefined, allAnswered = provided !== undefined) {
    this.#config = config;
    this.provided = new Map(provided?.map((tool) => [tool.name, tool]));
    this.complete = allAnswered || config.modules.length + config.servers.length === 0;
    this.bound = [
      ...new Set([
        ...config.bindings.keys(),
        ...(provided ?? []).filter((tool) => tool.boundInCode).map((tool) => tool.name),
      ]),
    ];
  }

  /** Those that a module or a server provides, and that have no binding. */
  get unbound(): ProvidedTool[] {
    const bound = new Set(this.bound);
    return [...this.provided.values()].filter(({ name }) => !bound.has(name));
  }

  /** The names under which an agent's own tools are judged. The presets' rule allows each. */
  get presetNames(): string[] {
    // That rule comes last.
    return (this.#presetNames ??= [...(withPresets(this.#config, "/").rules.at(-1)?.tools ?? [])]);
  }

  /** Whether it may be a tool that an agent brings along, which no module or server here need provide. */
  mayBeAgents(tool: string): boolean {
    return !this.provided.has(tool) && (tool.startsWith("mcp_") || isPresetName(tool));
  }

  /** Every name that something stands behind, or could. */
  get implemented(): string[] {
    return [...this.provided.keys(), ...(this.#config.usesMocks ? mocks().keys() : [])];
  }

  argumentsOf(tool: string): DeclaredArguments | undefined {
    if (!this.#arguments.has(tool)) {
      const written = this.#config.bindings.get(tool)?.entry.arguments;
      const provided = this.provided.get(tool);
      const isServers = provided && !provided.checksItself && !written;
      const schema =
        written ??
        provided?.inputSchema ??
        (this.complete && mayBeMocked(this.#config, tool) ? mocks().get(tool)?.() : undefined);
      this.#arguments.set(tool, schema && (isServers ? understood(schema).declared : declaredArguments(schema)));
    }
    return this.#arguments.get(tool);
  }
}

export function mayBeMocked({ usesMocks, bindings }: Config, tool: string): boolean {
  return usesMocks && bindings.get(tool)?.entry.server === undefined;
}

function mocks(): Map<string, () => JsonObject> {
  return (mockSchemas ??= new Map(
    Array.from(new Mocks().tools, ([name, tool]) => [name, () => tool.definition.inputSchema]),
  ));
}
