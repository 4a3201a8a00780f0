import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import type { Policy } from "../gate/policy.js";
import type { Tool } from "../gate/tool.js";
import type { Identity } from "../guard/identity.js";
import { DEFAULT_INTENT_TTL_SECONDS } from "../intent/intent.js";
import { DEFAULT_ARGUMENT_LIMITS } from "../intent/limits.js";
import { nearest, suggest } from "../util/nearest.js";
import { InputError, type Problem, throwIfErrors } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";
import { validate } from "../yaml/validate.js";
import { YamlFile } from "../yaml/yaml-file.js";
import { FileShelf } from "../util/file-shelf.js";
import { type ConfiguredBinding, type ConfiguredRule, buildBinding, buildRule, readsExposure } from "./bindings.js";
import { type ConfigEntry, configSchema } from "./config-schema.js";
import { DEFAULT_HISTORY, type History } from "./history.js";
import { DEMO_CONFIG } from "./locate.js";
import { type Pins, readPins } from "./pins.js";
import { type ConfiguredServer, buildServer } from "./servers.js";

const DEFAULT_ORIGIN_MEMORY = 128 * 1024 * 1024;
const LOCAL_TENANT = "00000000-0000-4000-8000-000000000001";
const LOCAL_ACTOR = { id: "local-agent", type: "AI_AGENT", runtime: "mcp" };

export interface Config extends Policy {
  file: string;
  yaml: YamlFile;
  /** Every file that it was made from. */
  files: string[];
  modules: string[];
  /** Empty until the modules have been run. */
  runningModules: readonly RunningModule[];
  servers: ConfiguredServer[];
  /** Whether a mock may stand behind a binding. It must not answer for a server that is down. */
  usesMocks: boolean;
  pins: Pins;
  history: History;
  /** The tools of modules and servers. Empty until those have been run. */
  provided: ReadonlyMap<string, Tool>;
  bindings: ReadonlyMap<string, ConfiguredBinding>;
  rules: readonly ConfiguredRule[];
}

export interface RunningModule {
  /** The errors that nothing in it has caught since the last time. It waits a moment for work that is under way. */
  takeUncaught(): Promise<Problem[]>;
}

interface Layer {
  yaml: YamlFile;
  entry: ConfigEntry;
}

/** Reads a gatehouse.yaml with all that it extends. Throws an InputError that places each mistake. */
export function loadConfig(
  file: string,
  read: ReadText = readText,
  exists: (file: string) => boolean = existsSync,
): Config {
  const layers = readLayers(resolve(file), read, exists, []);
  const problems: Problem[] = [];
  const bindings = new Map<string, ConfiguredBinding>();
  const rules = new Map<string, ConfiguredRule>();
  const servers = new Map<string, ConfiguredServer>();

  for (const { yaml, entry } of layers) {
    for (const [name, server] of Object.entries(entry.servers ?? {}))
      servers.set(name, buildServer(name, server, { yaml, path: ["servers", name] }, problems));
    for (const [tool, binding] of Object.entries(entry.tools ?? {})) {
      bindings.set(tool, buildBinding(tool, binding, { yaml, path: ["tools", tool] }, problems));
    }
    for (const [index, rule] of (entry.rules ?? []).entries()) {
      if (rules.get(rule.id)?.written.yaml === yaml)
        problems.push(yaml.problem(["rules", index, "id"], `Two rules have the id "${rule.id}".`));
      rules.set(rule.id, buildRule(rule, { yaml, path: ["rules", index] }, problems));
    }
  }
  const modules = layers.flatMap(({ yaml, entry }) =>
    (entry.modules ?? []).map((path, index) => {
      const module = resolve(dirname(yaml.file), path);
      if (!exists(module)) problems.push(yaml.problem(["modules", index], `There is no file ${path}.`));
      return module;
    }),
  );
  for (const {
    entry: { server },
    written: { yaml, path },
  } of bindings.values()) {
    if (server === undefined || servers.has(server)) continue;
    const names = [...servers.keys()];
    const message = `No server is named "${server}". ${suggest(server, names)}`;
    problems.push(yaml.problem([...path, "server"], message, { replacement: nearest(server, names) }));
  }
  throwIfErrors(problems);

  const merged = <Key extends "host" | "limits" | "identity" | "history">(key: Key): NonNullable<ConfigEntry[Key]> =>
    Object.assign({}, ...layers.map(({ entry }) => entry[key]));
  const { channels = [], issuer = "gatehouse-host", audience = "gatehouse", minReputation = 0.5 } = merged("host");
  const { intentTtlSeconds = DEFAULT_INTENT_TTL_SECONDS, ...limits } = merged("limits");
  const asksAboutUnbound = layers.findLast(({ entry }) => entry.unbound)?.entry.unbound === "ESCALATE";
  const refusesMocks = layers.some(({ entry }) => entry.mocks === false);
  const own = layers.at(-1)!.yaml;
  return {
    file: resolve(file),
    files: layers.map(({ yaml }) => yaml.file),
    yaml: own,
    modules: [...new Set(modules)],
    runningModules: [],
    servers: [...servers.values()],
    usesMocks: !refusesMocks && (servers.size === 0 || layers.some(({ yaml }) => yaml.file === DEMO_CONFIG)),
    pins: readPins(own.file),
    history: Object.assign({ ...DEFAULT_HISTORY }, merged("history")),
    provided: new Map(),
    bindings,
    rules: [...rules.values()],
    readsExposure: readsExposure(bindings, [...rules.values()]),
    host: { channels, issuer, audience },
    root: dirname(resolve(file)),
    minReputation,
    denials: layers.findLast(({ entry }) => entry.denials)?.entry.denials ?? "error",
    bindingForUnbound: asksAboutUnbound
      ? (tool) => buildBinding(tool, { target: "unbound" }, { yaml: own, path: ["unbound"] }, [])
      : undefined,
    identity: identityOf(merged("identity")),
    newShelf: () => new FileShelf(),
    limits: { ...DEFAULT_ARGUMENT_LIMITS, originMemory: DEFAULT_ORIGIN_MEMORY, ...limits },
    intentTtlSeconds,
    toolsAt: own.place(["tools"]),
    rulesAt: own.place(["rules"]),
  };
}

/** The file that is extended comes first. */
function readLayers(file: string, read: ReadText, exists: (file: string) => boolean, extendedBy: string[]): Layer[] {
  const yaml = new YamlFile(file, read(file));
  const entry = validate(yaml, configSchema);
  if (entry.extends === undefined) return [{ yaml, entry }];

  const base = entry.extends.toLowerCase() === "demo" ? DEMO_CONFIG : resolve(dirname(file), entry.extends);
  const chain = [...extendedBy, file];
  if (chain.includes(base))
    throw new InputError([yaml.problem(["extends"], "These files extend each other in a circle.")]);
  if (!exists(base))
    throw new InputError([yaml.problem(["extends"], `There is no file ${entry.extends}. Give a path, or demo.`)]);
  return [...readLayers(base, read, exists, chain), { yaml, entry }];
}

function identityOf({
  tenantId = LOCAL_TENANT,
  actor = LOCAL_ACTOR,
  boundary,
  workload,
}: NonNullable<ConfigEntry["identity"]>): Identity {
  return {
    tenantId,
    actor,
    workload,
    boundary: boundary && {
      boundaryId: boundary.id,
      agentsafeVersion: manifest.version,
      deploymentType: boundary.deploymentType,
      environment: boundary.environment,
    },
  };
}
