// Puts what the servers offer now under a configuration, and checks its bindings against that.
import type { Config } from "../config/config.js";
import { serverSchemaArguments, understood } from "../config/json-schema.js";
import { KnownTools, providedTools } from "../config/known-tools.js";
import { lintConfig } from "../config/lint-config.js";
import type { Tool, ToolDefinition } from "../gate/tool.js";
import type { ArgumentsSchema } from "../guard/arguments.js";
import type { Upstream } from "../mcp/upstream/upstream.js";
import type { Secrets } from "../record/secrets.js";
import type { Problem } from "../yaml/problem.js";
import type { OpenedConfig } from "./open-config.js";
import { pinnedTo } from "./tools.js";

export type ToolSource = Pick<Upstream, "name" | "prefix" | "call">;

/** Never throws: a tool that its binding cannot safely guard is marked, so that the gate blocks it. */
export function attachServers(base: OpenedConfig, upstreams: readonly Upstream[], secrets: Secrets): OpenedConfig {
  const provided = new Map(base.config.provided);
  const config = { ...base.config, provided, secrets };
  const found: Problem[] = [];

  for (const {
    name,
    written: { yaml, path },
  } of config.servers) {
    const upstream = upstreams.find((candidate) => candidate.name === name);
    if (upstream?.problem !== undefined)
      found.push(yaml.problem(path, `Server "${name}" is not running. ${upstream.problem}`, { part: "key" }));

    for (const definition of upstream?.tools ?? []) {
      const tool = toolOf(upstream!, definition);
      const published = tool.definition.name;
      const rival = provided.get(published)?.server;
      if (rival === undefined) provided.set(published, tool);
      else {
        const message =
          rival === name
            ? `Server "${name}" lists two tools named "${published}". It has to rename one.`
            : `"${rival}" and "${name}" both have a tool named "${published}". Give this server a prefix, as in "prefix: ${name.replace(/\W/g, "_")}_", and bind its tools under their new names.`;
        found.push({ ...yaml.problem(path, message, { part: "key" }), opensGateFor: published });
      }
    }
  }

  const allAnswered = upstreams.filter(({ tools }) => tools).length === config.servers.length;
  return withMisfitsMarked(config, allAnswered, found);
}

/** Checks the bindings against the provided tools. `found` are the problems that are known already. */
export function withMisfitsMarked(given: Config, allAnswered: boolean, found: Problem[] = []): OpenedConfig {
  const provided = new Map(given.provided);
  const config = { ...given, provided };
  const tools = new KnownTools(config, providedTools(config), allAnswered);
  const problems = [...found, ...lintConfig(config, tools), ...unacceptedDefinitions(config)];
  for (const problem of problems) {
    const name = problem.opensGateFor ?? "";
    const tool = provided.get(name);
    const misfit = found.includes(problem)
      ? "More than one tool has this name."
      : "The binding guards an argument that the tool does not have.";
    if (tool) provided.set(name, { ...tool, misfit });
  }
  return { config, tools, problems };
}

function unacceptedDefinitions({ bindings, provided, pins, secrets }: Config): Problem[] {
  return [...provided].flatMap(([name, tool]) => {
    const { entry, written } = bindings.get(name) ?? {};
    const change = entry?.pin && pinnedTo(pins.get(name) ?? null, tool, secrets).definitionChange;
    if (!change || !written) return [];
    const state = change.accepted ? "has changed its definition" : "has no accepted definition yet";
    const message = `${name} ${state}, so its calls are blocked. Review it in the Tools view, or with: gatehouse pin`;
    return [written.yaml.problem([...written.path, "pin"], message, { severity: "warning", part: "key" })];
  });
}

/** For each running server: the arguments that each of its tools had when it was first listed. */
const firstArguments = new WeakMap<ToolSource, Map<string, string[]>>();
const schemas = new WeakMap<ToolDefinition, ArgumentsSchema>();

export function toolOf(upstream: ToolSource, definition: ToolDefinition): Tool {
  // Compiling is slow, and Ajv keeps all that it has compiled.
  const argumentsSchema = schemas.get(definition) ?? serverSchemaArguments(definition.inputSchema);
  schemas.set(definition, argumentsSchema);
  const { names } = understood(definition.inputSchema).declared;
  const atFirst = firstArguments.get(upstream) ?? new Map<string, string[]>();
  firstArguments.set(upstream, atFirst.set(definition.name, atFirst.get(definition.name) ?? names));
  const added = names.filter((name) => !atFirst.get(definition.name)!.includes(name));
  return {
    definition: { ...definition, name: upstream.prefix + definition.name },
    argumentsSchema,
    server: upstream.name,
    ownName: definition.name,
    addedArguments: added.length > 0 ? added : undefined,
    invoke: (args, context) => upstream.call(definition, args, context),
  };
}
