// Adds an mcp.json's servers to a configuration, and drafts bindings for their tools from what they list.
import { dirname, basename } from "node:path";
import { type Config, loadConfig } from "../config/config.js";
import { draftBinding, draftServerRules, isAlwaysAsked } from "../config/draft/draft.js";
import { type ProvidedTool, providedToolOf } from "../config/known-tools.js";
import { DEMO_CONFIG } from "../config/locate.js";
import type { ServerEntry } from "../config/server-schema.js";
import type { ConfiguredServer } from "../config/servers.js";
import type { ToolDefinition } from "../gate/tool.js";
import { withoutUndefined } from "../guard/identity.js";
import { Clients } from "../mcp/upstream/clients.js";
import { type Launch, launchOf } from "../mcp/upstream/launch.js";
import { Upstream } from "../mcp/upstream/upstream.js";
import { Secrets } from "../record/secrets.js";
import { withModules } from "../runtime/modules/load-modules.js";
import type { JsonObject } from "../util/json.js";
import { addEntries, applyEdit } from "../yaml/add-entries.js";
import { InputError } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";
import { FORMAT_VERSION } from "../yaml/shared-schemas.js";
import { flowEntries, scalarText } from "../yaml/yaml-text.js";
import { blockedTools, blockingRule, isExcluded } from "./excluded-tools.js";
import {
  freeName,
  isSameLaunch,
  isSameServer,
  sourceOf,
  sourcesOf,
  variablesIn,
  withOwnVariables,
} from "./known-servers.js";
import { type FoundServer, readMcpJson } from "./mcp-json.js";

export const NEW_CONFIG = `version: ${FORMAT_VERSION}\nunbound: ESCALATE # a person is asked about a tool that a server adds later\n`;

export interface Imported {
  /** The configuration's new text. Nothing is written here. */
  text: string;
  /** Those that are new, or have a tool that is newly blocked. */
  servers: string[];
  tools: string[];
  /** Those of the tools that a person has to approve each time. */
  asked: string[];
  /** What a person still has to do, and what was left out. */
  notes: string[];
}

interface Progress {
  signal?: AbortSignal;
  /** Called before each server is started. */
  onServer?: (name: string) => void;
}

/** It starts each server once, to ask for its tools. Importing again drafts the bindings that are still missing. */
export async function importServers(
  mcpFile: string,
  configFile: string,
  oldText: string | null,
  project = dirname(configFile),
  progress: Progress = {},
): Promise<Imported> {
  const draft = new Draft(mcpFile, configFile, oldText?.trim() ? oldText : NEW_CONFIG, progress);
  const before = await withModules(draft.config());
  const { servers: found, leftOut, notes } = await readMcpJson(mcpFile, dirname(configFile), project);
  draft.begin(before, notes);

  const sources = sourcesOf(before.servers, draft.read);
  const importedAs = (name: string): ConfiguredServer | undefined =>
    before.servers.find((server) => sources.get(server) === sourceOf(name, mcpFile, configFile));
  const unmarked = (name: string): ConfiguredServer | undefined =>
    before.servers.find((server) => server.name === name && !sources.has(server));
  for (const { name } of leftOut.flatMap((it) => importedAs(it) ?? unmarked(it) ?? []))
    notes.push(`${basename(configFile)} still has "${name}". Remove it there, or it goes on running.`);

  const fresh: FoundServer[] = [];
  for (const server of found) {
    const known = importedAs(server.name) ?? before.servers.find((it) => isSameServer(it, server));
    if (known) await draft.complete(known, server);
    else fresh.push(server);
  }
  // An entry with no word of its source may be this server, put right by hand.
  for (const server of fresh) await draft.add(server, found, unmarked(server.name));
  return draft.imported;
}

/** A configuration's text while servers are added to it. */
class Draft {
  readonly imported: Imported;
  readonly #mcpFile: string;
  readonly #file: string;
  readonly #progress: Progress;
  /** The tools' names that a new server has to keep clear of. */
  readonly #taken = new Set<string>();
  /** The secrets that were lifted so far, by their variables. */
  readonly #secrets = new Map<string, string>();

  constructor(mcpFile: string, file: string, text: string, progress: Progress) {
    this.#progress = progress;
    this.#mcpFile = mcpFile;
    this.#file = file;
    this.imported = { text, servers: [], tools: [], asked: [], notes: [] };
  }

  readonly read: ReadText = (file) => (file === this.#file ? this.imported.text : readText(file));

  config(): Config {
    return loadConfig(this.#file, this.read);
  }

  begin({ provided, bindings, rules }: Config, notes: string[]): void {
    const ofServers = [...bindings.values()].filter(({ entry }) => entry.server !== undefined).map(({ tool }) => tool);
    for (const tool of [...provided.keys(), ...ofServers, ...blockedTools(rules)]) this.#taken.add(tool);
    this.imported.notes = notes;
  }

  /** Drafts what is missing for a server that the configuration has. Its entry stays as it is. */
  async complete(known: ConfiguredServer, found: FoundServer): Promise<void> {
    const used = variablesIn(known.entry);
    const server = withOwnVariables({ ...found, name: known.name }, (_, __, own) => used.includes(own));
    if (!isSameLaunch(known.entry, server.entry))
      this.#note(
        `"${known.name}" stays as ${basename(this.#file)} has it. ${basename(this.#mcpFile)} starts it differently.`,
      );
    this.#draftTools(server, known.entry, await toolsOf(known, server.lifted, this.#progress));
  }

  async add(found: FoundServer, siblings: readonly FoundServer[], mended: ConfiguredServer | undefined): Promise<void> {
    const { servers, bindings } = this.config();
    const others = siblings.filter((sibling) => sibling !== found);
    const name = freeName(
      found.name,
      [...servers, ...others].map((it) => it.name),
    );
    const used = [
      ...servers.flatMap(({ entry }) => variablesIn(entry)),
      ...others.flatMap(({ entry, lifted }) => variablesIn(entry).filter((it) => !Object.hasOwn(lifted, it))),
    ];
    const server = withOwnVariables(
      { ...found, name },
      (variable, secret) => used.includes(variable) && this.#secrets.get(variable) !== secret,
    );

    const without = this.imported.text;
    const write = (prefix?: string): void => {
      const entry = serverText(name, { ...server.entry, prefix }, sourceOf(found.name, this.#mcpFile, this.#file));
      this.imported.text = withEntries(without, this.#file, "servers", [entry]);
    };
    write();
    const listed = await toolsOf(
      this.config().servers.find((it) => it.name === name)!,
      server.lifted,
      this.#progress,
    );
    if (typeof listed === "string") {
      const isMended = mended && ![...bindings.values()].some(({ entry }) => entry.server === mended.name);
      // Without its tools' names no rule can block them, and a person could approve a call to one.
      const isUnguarded = server.exclusions.some((it) => typeof it !== "string");
      if (isMended || isUnguarded) this.imported.text = without;
      if (isMended && !isUnguarded) return this.complete(mended, found);
      if (isUnguarded)
        return this.#note(
          `Left out "${found.name}" until it starts, since only then can its excluded tools be blocked. ${listed}`,
        );
    }

    const names = typeof listed === "string" ? server.exclusions.map(String) : listed.map((tool) => tool.name);
    const prefix = names.some((it) => this.#taken.has(it)) ? `${name.replace(/\W/g, "_").slice(0, 30)}_` : undefined;
    if (name !== found.name) this.#note(`"${found.name}" is called "${name}" here, since another server has its name.`);
    if (prefix) {
      write(prefix);
      this.#note(`The tools of "${name}" start with ${prefix}, since another server has one of their names.`);
    }
    this.imported.servers.push(name);
    this.#draftTools(server, { ...server.entry, prefix }, listed);
  }

  #draftTools({ name, lifted, exclusions }: FoundServer, entry: ServerEntry, listed: ToolDefinition[] | string): void {
    const { prefix = "" } = entry;
    for (const [variable, secret] of Object.entries(lifted).filter(([it]) => variablesIn(entry).includes(it))) {
      this.#secrets.set(variable, secret);
      this.#note(`Set ${variable} in the environment: "${name}" had it written out, and it was not copied.`);
    }
    const own = typeof listed === "string" ? [] : listed.map((tool) => tool.name);
    // A name that the server does not offer now is blocked too, unless it is another server's tool.
    const absent = exclusions
      .filter((it) => typeof it === "string")
      .filter((it) => it && !this.#taken.has(prefix + it));
    const excluded = [...own.filter((tool) => isExcluded(tool, exclusions)), ...absent].map((tool) => prefix + tool);
    this.#block(name, excluded);
    for (const tool of [...own.map((it) => prefix + it), ...excluded]) this.#taken.add(tool);
    if (typeof listed === "string")
      return this.#note(
        `${listed.replace(/\.?$/, ".")} Its entry is now in ${basename(this.#file)}. Once it runs, import again to get its bindings.`,
      );

    const offered = [
      ...new Map(
        listed.map((tool) => [tool.name, providedToolOf({ ...tool, name: prefix + tool.name }, name)]),
      ).values(),
    ];
    const { bindings, rules } = this.config();
    const blocked = blockedTools(rules);
    const isBound = (tool: string): boolean => (bindings.get(tool)?.at?.file ?? DEMO_CONFIG) !== DEMO_CONFIG;
    const unbound = offered.filter((tool) => !isBound(tool.name) && !blocked.includes(tool.name));
    const { imported } = this;
    const takenIds = rules.map(({ id }) => id);
    imported.text = withDrafts(imported.text, this.#file, { server: name, offered, unbound, takenIds });
    imported.tools.push(...unbound.map((tool) => tool.name));
    imported.asked.push(...unbound.filter((tool) => isAlwaysAsked(tool, offered)).map((tool) => tool.name));
  }

  #block(server: string, excluded: readonly string[]): void {
    if (excluded.length === 0) return;
    const { rules } = this.config();
    const blocked = blockedTools(rules);
    const tools = [...new Set(excluded)].filter((tool) => !blocked.includes(tool));
    if (tools.length === 0) return;
    const { imported } = this;
    const rule = blockingRule(
      server,
      tools,
      rules.map(({ id }) => id),
    );
    imported.text = withEntries(imported.text, this.#file, "rules", [rule]);
    if (!imported.servers.includes(server)) imported.servers.push(server);
    this.#note(`Blocked the tools of "${server}" that its client excludes: ${tools.join(", ")}.`);
  }

  #note(note: string): void {
    this.imported.notes.push(note);
  }
}

interface Drafting {
  server: string;
  offered: readonly ProvidedTool[];
  unbound: readonly ProvidedTool[];
  takenIds: readonly string[];
}

/** A configuration's text, with a binding and a rule for each of a server's tools that has none. */
export function withDrafts(text: string, file: string, { server, offered, unbound, takenIds }: Drafting): string {
  const bound = withEntries(
    text,
    file,
    "tools",
    unbound.map((tool) => draftBinding(tool, offered)),
  );
  return withEntries(bound, file, "rules", draftServerRules(server, unbound, takenIds, offered));
}

function withEntries(text: string, file: string, key: string, entries: readonly string[]): string {
  return entries.length > 0 ? applyEdit(text, addEntries(text, key, entries.join("\n"), file)) : text;
}

function serverText(name: string, entry: ServerEntry, source: string): string {
  const members = flowEntries(withoutUndefined(entry as Partial<JsonObject>));
  return [`${scalarText(name)}:`, `  # ${source}`, ...members.map((member) => `  ${member}`)].join("\n");
}

/** Its tools, or why it has none to show. */
async function toolsOf(
  server: ConfiguredServer,
  lifted: Record<string, string>,
  { signal, onServer }: Progress,
): Promise<ToolDefinition[] | string> {
  signal?.throwIfAborted();
  onServer?.(server.name);
  let launch: Launch;
  try {
    launch = launchOf(server, { ...process.env, ...lifted });
  } catch (error) {
    if (error instanceof InputError && error.problems[0]) return error.problems[0].message;
    throw error;
  }
  const upstream = new Upstream(server, launch.how, Clients.ofEveryKind(), {
    changed() {},
    notification() {},
    log() {},
    secrets: () => new Secrets(launch.secrets),
    vacated: async () => {},
  });
  const stop = (): void => void upstream.close();
  signal?.addEventListener("abort", stop);
  await upstream.refresh().finally(() => upstream.close());
  signal?.removeEventListener("abort", stop);
  signal?.throwIfAborted();
  return upstream.tools ?? `Server "${server.name}" is not running. ${upstream.problem}`;
}
