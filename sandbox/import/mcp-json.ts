// Turns the servers of an mcp.json, or of an agent's settings, into entries for gatehouse.yaml.
import { isAbsolute, join, relative, sep } from "node:path";
import * as z from "zod";
import { isSecret } from "../config/secret-values.js";
import type { ServerEntry } from "../config/server-schema.js";
import { MOCK_SERVER } from "../mocks/mocks.js";
import { isJsonObject } from "../util/json.js";
import { InputError, startOf } from "../yaml/problem.js";
import { isToml, listedServers } from "./listed-servers.js";
import { workspaceOf } from "./places.js";

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.record(z.string(), text.nullable());
const givenServerSchema = z.object({
  type: z.string().optional(),
  command: z.string().min(1).optional(),
  args: z.array(text).optional(),
  cwd: z.string().optional(),
  env: texts.optional(),
  envFile: z.string().optional(),
  url: z.string().min(1).optional(),
  serverUrl: z.string().min(1).optional(),
  httpUrl: z.string().min(1).optional(),
  headers: texts.optional(),
  disabled: z.boolean().optional(),
});

export interface FoundServer {
  name: string;
  entry: ServerEntry;
  /** The secrets that stood in the file, by the variable that stands for each in `entry`. */
  lifted: Record<string, string>;
}

/** `configFolder` is where the entries will stand. `notes` say what a person still has to do, and what was left out. */
export async function readMcpJson(
  file: string,
  configFolder: string,
  project: string,
): Promise<{ servers: FoundServer[]; notes: string[] }> {
  const listed = await listedServers(file, project);
  if (listed.length === 0) {
    const keys = isToml(file) ? '"mcp_servers"' : '"servers" or "mcpServers"';
    throw new InputError([{ ...startOf(file), severity: "error", message: `There is no server under ${keys}.` }]);
  }

  const toWorkspace = relative(configFolder, workspaceOf(file, project)).replaceAll(sep, "/");
  const notes: string[] = [];
  const found = listed.flatMap(({ name, given, leftOut = [], malformed }): FoundServer[] => {
    const { data: server, error } = givenServerSchema.safeParse(withoutNulls(given));
    const obstacle = server
      ? obstacleTo(name, server)
      : `"${(malformed ?? error).issues[0]?.path.join(".") || name}" has another form than expected`;
    if (server && obstacle === undefined) {
      if (leftOut.length > 0) notes.push(`Left out these settings of "${name}": ${leftOut.join(", ")}.`);
      return [entryOf(name, server, toWorkspace, notes)];
    }
    notes.push(`Left out "${name}": ${obstacle}.`);
    return [];
  });
  return { servers: found, notes: [...new Set(notes)] };
}

/** Programs that write these files put null for what is not set. */
function withoutNulls(server: unknown): unknown {
  return isJsonObject(server)
    ? Object.fromEntries(Object.entries(server).filter(([, value]) => value !== null))
    : server;
}

type GivenServer = z.infer<typeof givenServerSchema>;

function obstacleTo(
  name: string,
  { disabled, command, args = [], url, serverUrl, httpUrl }: GivenServer,
): string | undefined {
  if (disabled) return "it is disabled";
  if (name === MOCK_SERVER) return "that is the name of the built-in systems";
  if ((command ?? url ?? serverUrl ?? httpUrl) === undefined) return "it has no command and no url";
  const isGatehouse =
    args.includes("serve") && [command ?? "", ...args].some((word) => /gatehouse(?:\.\w+|@\S+)?$/.test(word));
  const isCopiedEntry =
    name === "gatehouse" && /^http:\/\/(?:127\.0\.0\.1|localhost):\d+\/mcp$/.test(httpUrl ?? url ?? "");
  return isGatehouse || isCopiedEntry ? "it is Gatehouse itself" : undefined;
}

function entryOf(name: string, server: GivenServer, toWorkspace: string, notes: string[]): FoundServer {
  const lifted: Record<string, string> = {};
  const lift = (variable: string, secret: string): string => {
    lifted[variable] = secret;
    notes.push(`Set ${variable} in the environment: "${name}" had it written out, and it was not copied.`);
    return `\${env:${variable}}`;
  };
  const translate = (given: string): string =>
    given
      .replace(/\$\{input:([^{}]+)\}/g, (whole, input: string) => {
        notes.push(`Set ${variableName(input)} in the environment: it stands for ${whole}.`);
        return `\${env:${variableName(input)}}`;
      })
      .replace(/\$\{workspace(?:Folder|Root)\}/g, () => `\${workspaceFolder}${toWorkspace && `/${toWorkspace}`}`);
  /** `key` is what the value is given for, as a variable, a header, a flag or a part of an address. */
  const convert = (key: string, value: string, variable = variableName(`${name}_${key}`)): string => {
    if (value.includes("${")) return translate(value);
    const [, scheme = "", secret = ""] = /^((?:Bearer|Basic|Token) )?(.*)$/is.exec(value) ?? [];
    return isSecret(key, secret) ? scheme + lift(variable, secret) : value;
  };
  const convertAll = (members: GivenServer["env"], variableFor?: (key: string) => string) =>
    members &&
    Object.fromEntries(
      Object.entries(members).flatMap(([key, value]) =>
        value === null ? [] : [[key, convert(key, value, variableFor?.(key))]],
      ),
    );

  if (server.command === undefined) {
    const address = server.httpUrl ?? server.url ?? server.serverUrl ?? "";
    const url = translate(
      address.replace(
        /([?&])([^=&#]+)=([^&#]*)/g,
        (_, mark: string, key: string, value: string) => `${mark}${key}=${convert(key, value)}`,
      ),
    );
    const entry = {
      type: server.type === "sse" ? ("sse" as const) : undefined,
      url: convert("url", url),
      headers: convertAll(server.headers),
    };
    return { name, lifted, entry };
  }

  const args = server.args?.map((arg, index, all) => {
    const [, lead, key, value] = /^(-{0,2}([\w-]+)(?:=|:(?!\/\/) ?))(.*)$/s.exec(arg) ?? [];
    const flag = /^--?([\w-]+)$/.exec(all[index - 1] ?? "")?.[1];
    if (key !== undefined) return lead + convert(key, value ?? "");
    return convert(flag !== undefined && !arg.startsWith("-") ? flag : `arg${index + 1}`, arg);
  });
  const inWorkspace = (path: string | undefined): string | undefined =>
    path === undefined
      ? undefined
      : path.startsWith("${") || isAbsolute(path)
        ? translate(path)
        : join(toWorkspace, translate(path)).replaceAll(sep, "/");
  const cwd = inWorkspace(server.cwd) ?? (toWorkspace || undefined);
  return {
    name,
    lifted,
    entry: {
      command: translate(server.command),
      args,
      cwd,
      env: convertAll(server.env, variableName),
      envFile: inWorkspace(server.envFile),
    },
  };
}

function variableName(given: string): string {
  return given
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/\W+/g, "_")
    .replace(/^(?=\d)/, "_")
    .toUpperCase();
}
