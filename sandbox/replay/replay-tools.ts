// The tools of one replay: mocks, the user's own, and what the script puts in their place.
import * as z from "zod";
import { agentConfig } from "../config/agent-config.js";
import type { Config } from "../config/config.js";
import { serverSchemaArguments } from "../config/json-schema.js";
import { mayBeMocked } from "../config/known-tools.js";
import type { ConversationEvent, EventOf } from "../conversation/events.js";
import { IS_MOCK, type Tool } from "../gate/tool.js";
import { MOCK_SERVER, Mocks } from "../mocks/mocks.js";
import { textResult } from "../record/answer.js";
import type { OpenedConfig } from "../runtime/open-config.js";
import { RunningConfig, startServers } from "../runtime/running-config.js";
import { type Tools, pinnedTo, toolsOf } from "../runtime/tools.js";
import { stepsOf, type Scenario, type ScenarioStep } from "../scenario/scenario.js";
import type { JsonObject } from "../util/json.js";
import { InputError } from "../yaml/problem.js";

export class ReplayTools {
  readonly #config: Config;
  readonly #mocks: Mocks;
  readonly #tools: Map<string, Tool>;

  constructor(config: Config, mocks: Mocks) {
    this.#config = config;
    this.#mocks = mocks;
    this.#tools = new Map(toolsOf(config, mocks));
  }

  get all(): Tools {
    return this.#tools;
  }

  /** `given` is an MCP result to stand in for the tool's. An agent's tool without one answers with no text. */
  tool(name: string, given: JsonObject | undefined): Tool | undefined {
    const reply = given ?? (this.#config.agent && textResult(""));
    const real = this.#tools.get(name);
    const writes = !this.#config.bindings.get(name)?.readOnly;
    const isMock = real?.server === MOCK_SERVER;
    if (!reply) return real && writes && !isMock ? this.#listingEffects(name, real) : real;

    // The user's own tool is never run for a step that gives its result. A mock takes its place, to have the effect.
    const tool = isMock
      ? real
      : this.#mocks.toolOf({ name, description: "", input: z.unknown(), writes, run: () => ({}) });
    return {
      ...(real ?? tool),
      [IS_MOCK]: true,
      reconcile: (key) => tool.reconcile?.(key) ?? "unknown",
      invoke: async (args, context) => {
        await tool.invoke(args, context);
        return { result: reply };
      },
    };
  }

  /** Follows the script's changes of definitions. They hold for this replay only. */
  take(event: ConversationEvent): void {
    const tool = event.type === "redefined" || event.type === "accepted" ? this.#tools.get(event.tool) : undefined;
    if (tool && event.type === "accepted") this.#tools.set(event.tool, { ...tool, definitionChange: undefined });
    if (tool && event.type === "redefined") this.#tools.set(event.tool, this.#redefined(tool, event));
  }

  /** A mock counts as accepted the way that it starts out. */
  #redefined(tool: Tool, { tool: name, description, inputSchema }: EventOf<"redefined">): Tool {
    const definition = {
      ...tool.definition,
      ...(description !== undefined && { description }),
      ...(inputSchema && { inputSchema }),
    };
    const argumentsSchema = inputSchema ? serverSchemaArguments(inputSchema) : tool.argumentsSchema;
    const changed = { ...tool, definition, argumentsSchema };
    const accepted = tool.definitionChange ? tool.definitionChange.accepted : tool.definition;
    return this.#config.bindings.get(name)?.entry.pin ? pinnedTo(accepted, changed) : changed;
  }

  #listingEffects(name: string, tool: Tool): Tool {
    return {
      ...tool,
      invoke: async (args, context) => {
        const answer = await tool.invoke(args, context);
        if ("result" in answer && answer.result["isError"] !== true)
          this.#mocks.effects.push({ tool: name, arguments: args });
        return answer;
      },
    };
  }
}

/** The steps that would run a tool of the user's own: a module's, or one that only a server can have. */
export function stepsOnRealTools(scenario: Scenario, config: Config): ScenarioStep[] {
  if (scenario.agent) return [];
  const { tools: mocks } = new Mocks();
  const isReal = (name: string): boolean =>
    config.provided.has(name) || (config.servers.length > 0 && !(mocks.has(name) && mayBeMocked(config, name)));
  return stepsOf(scenario).filter(
    ({ call, result, reply }) => call !== undefined && result === undefined && !reply && isReal(call),
  );
}

/** A gate that is broken on purpose must never stand before anything real. */
export function requireMocksOnly(scenario: Scenario, config: Config): void {
  const [step] = stepsOnRealTools(scenario, config);
  if (!step) return;
  const message = `${step.call} is a tool of your own, and unsafe gates are played against mocks only. Give this step a "result" to stand in for it.`;
  throw new InputError([scenario.yaml.problem([...step.path, "call"], message)]);
}

/** With the presets under it, for an agent's scenario. */
export function configOfScenario({ agent }: Scenario, config: Config): Config {
  return agent ? agentConfig(config, agent.folder) : config;
}

/** The configuration to play a scenario with. Servers are started only for a step that has to reach one. */
export async function configFor(scenario: Scenario, running: RunningConfig): Promise<OpenedConfig> {
  const { base } = running;
  if (scenario.agent) return { ...base, config: configOfScenario(scenario, base.config) };
  if (stepsOnRealTools(scenario, base.config).every(({ call = "" }) => base.config.provided.has(call))) return base;
  await startServers(running);
  return running.current;
}
