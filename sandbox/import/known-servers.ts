// Whether a configuration has a server already, and how a new one keeps clear of the others' names and variables.
import { homedir } from "node:os";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { isMap } from "yaml";
import type { ServerEntry } from "../config/server-schema.js";
import type { ConfiguredServer } from "../config/servers.js";
import { MOCK_SERVER } from "../mocks/mocks.js";
import { parseYamlDocument } from "../util/parse-yaml.js";
import { visible } from "../util/text.js";
import type { ReadText } from "../yaml/read-text.js";
import type { FoundServer } from "./mcp-json.js";
import { variableName } from "./variables.js";

const ENVIRONMENT_VARIABLE = /\$\{(?:env:)?(?!workspaceFolder|userHome)(\w+)(?::-[^{}]*)?\}/g;

/** The comment at the top of an imported entry. By it, a later import knows the entry even after an edit. */
export function sourceOf(name: string, mcpFile: string, configFile: string): string {
  const [fromConfig, fromHome] = [relative(dirname(configFile), mcpFile), relative(homedir(), mcpFile)];
  const isInside = (path: string): boolean => !path.startsWith("..") && !isAbsolute(path);
  const path = !isInside(fromConfig) && isInside(fromHome) ? `~/${fromHome}` : fromConfig;
  return visible(`imported from "${name}" in ${path.replaceAll(sep, "/")}`);
}

/** That comment of each server that has one. */
export function sourcesOf(servers: readonly ConfiguredServer[], read: ReadText): Map<ConfiguredServer, string> {
  const files = new Set(servers.map(({ written }) => written.yaml.file));
  const documents = new Map(Array.from(files, (file) => [file, parseYamlDocument(read(file), { uniqueKeys: false })]));
  return new Map(
    servers.flatMap((server) => {
      const node = documents.get(server.written.yaml.file)?.getIn(["servers", server.name], true);
      const source = isMap(node) ? /imported from .*\S/.exec(node.commentBefore ?? "")?.[0] : undefined;
      return source === undefined ? [] : [[server, source]];
    }),
  );
}

/** It has this name, or one that `freeName` made of it, and is started or reached in the same way. */
export function isSameServer({ name, entry }: ConfiguredServer, found: FoundServer): boolean {
  return (name === found.name || name.replace(/-\d+$/, "") === found.name) && isSameLaunch(entry, found.entry);
}

export function isSameLaunch(one: ServerEntry, other: ServerEntry): boolean {
  const shared = (key: "env" | "headers"): string[] =>
    Object.keys(one[key] ?? {}).filter((member) => Object.hasOwn(other[key] ?? {}, member));
  // Clients spell and name their variables differently.
  const launchText = ({ command, args = [], cwd = ".", url, env = {}, headers = {} }: ServerEntry): string =>
    JSON.stringify([
      [command, args, cwd.replace(/^\$\{workspaceFolder\}$/, "."), url],
      [shared("env").map((key) => env[key]), shared("headers").map((key) => headers[key])],
    ]).replace(ENVIRONMENT_VARIABLE, "$");
  return launchText(one) === launchText(other);
}

export function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let count = 2; name === MOCK_SERVER || taken.includes(name); count++) name = `${wanted}-${count}`;
  return name;
}

export function variablesIn(entry: ServerEntry): string[] {
  return Array.from(JSON.stringify(entry).matchAll(ENVIRONMENT_VARIABLE), ([, name]) => name!);
}

/** Gives a secret a variable of this server's own where `isApart` says so. In a shared one, it would reach the other server. */
export function withOwnVariables(
  server: FoundServer,
  isApart: (variable: string, secret: string, ownVariable: string) => boolean,
): FoundServer {
  let entry = JSON.stringify(server.entry);
  const lifted: Record<string, string> = {};
  for (const [variable, secret] of Object.entries(server.lifted)) {
    const ownVariable = variableName(`${server.name}_${variable}`);
    const chosen = isApart(variable, secret, ownVariable) ? ownVariable : variable;
    entry = entry.replaceAll(`\${env:${variable}}`, `\${env:${chosen}}`);
    lifted[chosen] = secret;
  }
  return { ...server, entry: JSON.parse(entry) as ServerEntry, lifted };
}
