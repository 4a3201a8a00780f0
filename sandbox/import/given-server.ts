// One server's entry, from the words of any client into one form. Its values stay as they were written.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { objectOf } from "../agents/loose-json.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { CLIENTS, type ClientName } from "./clients.js";
import type { Exclusion } from "./excluded-tools.js";
import { valueAt } from "./settings-file.js";

const LONGEST_TIMEOUT_SECONDS = 86_400;

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.record(z.string().min(1).max(200), text.nullable());
const names = z.array(z.string());
const variable = z.string().regex(/^[A-Za-z_]\w*$/);
const filled = z.string().min(1);

const COMMON = {
  type: z.string(),
  disabled: z.boolean(),
  enabled: z.boolean(),
  timeout: z.unknown(),
  tool_timeout_sec: z.unknown(),
  // Copilot CLI's list. Codex has a table of approval settings under the same key.
  tools: z.union([names, z.string().transform((list) => list.split(/\s*,\s*/)), z.looseObject({})]),
  includeTools: names,
  enabledTools: names,
  enabled_tools: names,
  excludeTools: names,
  disabledTools: names,
  disabled_tools: names,
};
const LOCAL = {
  command: z.union([filled, z.tuple([filled], text)]),
  args: z.array(text),
  cwd: z.string(),
  env: texts,
  environment: texts,
  envFile: z.string(),
  // These need no entry: Gatehouse passes its whole environment on to a server.
  env_vars: z.array(z.unknown()),
  sandboxEnabled: z.boolean(),
  environment_id: z.string(),
  experimental_environment: z.string(),
};
const REMOTE = {
  httpUrl: filled,
  url: filled,
  serverUrl: filled,
  headers: texts,
  http_headers: texts,
  env_http_headers: z.record(filled, variable),
  bearer_token_env_var: variable,
};
const schema = z.object({ ...COMMON, ...LOCAL, ...REMOTE }).partial();
type Written = z.infer<typeof schema>;

/** In each client's words: Cursor's is `auth`, and Codex has `scopes` beside `oauth`. */
const OAUTH_KEY = /^(?:oauth.*|auth|scopes)$/;

type Texts = Record<string, string | null>;

export interface LocalServer {
  command: string;
  args: string[] | undefined;
  cwd: string | undefined;
  env: Texts | undefined;
  envFile: string | undefined;
  /** The setting by which its client keeps it apart from this machine. */
  sandbox: string | undefined;
}

export interface RemoteServer {
  url: string;
  isSse: boolean;
  headers: Texts;
  /** Codex names variables apart from any text. These are in Gatehouse's form already. */
  variableHeaders: Record<string, string>;
}

export interface GivenServer {
  how: LocalServer | RemoteServer;
  timeoutSeconds: number | undefined;
  exclusions: Exclusion[];
  /** Its settings that Gatehouse has no counterpart of. */
  leftOut: string[];
  /** Its OAuth settings, as its client spells them. */
  oauth: JsonObject;
}

/** The server, or why there is none to import. */
export function givenServerOf(listed: Json, client: ClientName, workspace: string): GivenServer | string {
  if (!isJsonObject(listed)) return "it is not a block of settings";
  const members = flattened(listed);
  if (members["disabled"] === true || members["enabled"] === false) return "it is disabled";
  const { data: written, error } = schema.safeParse(members);
  if (!written) return `"${error.issues[0]?.path.join(".")}" has another form than expected`;

  const type = written.type?.toLowerCase().replace(/^streamable[_-]?http$/, "http");
  if (type !== undefined && !["stdio", "local", "http", "sse", "remote"].includes(type))
    return `Gatehouse has no transport of type "${written.type}"`;
  const urlKey = (["httpUrl", "url", "serverUrl"] as const).find((key) => written[key] !== undefined);
  const prefersUrl = client === "gemini" || /http|sse|remote/.test(type ?? "");
  const isRemote = urlKey !== undefined && (prefersUrl || written.command === undefined);
  const how = isRemote ? remoteOf(written, urlKey, type, client) : localOf(written, client, workspace);
  if (!how) return client === "zed" ? "one of Zed's extensions starts it" : "it has no command and no url";

  const timeoutKey = written.tool_timeout_sec === undefined ? "timeout" : "tool_timeout_sec";
  const timeoutSeconds = secondsOf(written[timeoutKey], CLIENTS[client].perSecond);
  const isRead = (key: string): boolean => {
    if (key === "timeout" || key === "tool_timeout_sec") return key === timeoutKey && timeoutSeconds !== undefined;
    if (key === "tools") return Array.isArray(written.tools);
    if (key === "url" || key.endsWith("Url")) return isRemote && key === urlKey;
    return Object.hasOwn(COMMON, key) || Object.hasOwn(isRemote ? REMOTE : LOCAL, key);
  };
  const unread = Object.entries(members).filter(([key, value]) => !isRead(key) && !isEmpty(value));
  return {
    how,
    timeoutSeconds,
    exclusions: exclusionsOf(written),
    leftOut: unread.map(([key]) => key).filter((key) => !OAUTH_KEY.test(key)),
    oauth: Object.fromEntries(unread.filter(([key, value]) => OAUTH_KEY.test(key) && value !== false)),
  };
}

/** Zed once had a block under `command`, and Cline has one under `transport`. */
function flattened({ command, transport, transportType, ...rest }: JsonObject): JsonObject {
  const { path, ...beside } = objectOf(command);
  const type = typeof transport === "string" ? transport : transportType;
  const members = { type, ...rest, ...beside, command: path ?? command, ...objectOf(transport) };
  // Programs that write these files put null or "" for what is not set.
  return Object.fromEntries(Object.entries(members).filter(([, value]) => (value ?? "") !== "")) as JsonObject;
}

function isEmpty(value: Json): boolean {
  return typeof value === "object" && Object.keys(value ?? {}).length === 0;
}

function localOf(written: Written, client: ClientName, workspace: string): LocalServer | undefined {
  if (written.command === undefined) return undefined;
  const [command = "", ...first] =
    client === "cursor" && typeof written.command === "string" && !written.args?.length
      ? wordsOf(written.command, workspace)
      : [written.command].flat();
  const elsewhere = (["environment_id", "experimental_environment"] as const).find(
    (key) => (written[key] ?? "local") !== "local",
  );
  return {
    command,
    args: first.length > 0 ? [...first, ...(written.args ?? [])] : written.args,
    cwd: written.cwd,
    env: (written.env ?? written.environment) && { ...written.env, ...written.environment },
    envFile: written.envFile,
    sandbox: written.sandboxEnabled ? "sandboxEnabled" : elsewhere,
  };
}

/** Cursor takes a whole command line as `command`. */
function wordsOf(line: string, workspace: string): string[] {
  if (existsSync(resolve(workspace, line))) return [line];
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [line]).map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
}

function remoteOf(
  written: Written,
  urlKey: "httpUrl" | "url" | "serverUrl",
  type: string | undefined,
  client: ClientName,
): RemoteServer {
  const url = written[urlKey]!;
  const { env_http_headers: named = {}, bearer_token_env_var: token } = written;
  // With no type, Cline means SSE, and the others try both transports. The path tells which one will answer.
  const isSseUnsaid = client === "cline" || (client !== "codex" && /\/sse\/?(?:[?#]|$)/.test(url));
  return {
    url,
    isSse: urlKey !== "httpUrl" && (type === "sse" || (type !== "http" && isSseUnsaid)),
    headers: { ...written.headers, ...written.http_headers },
    variableHeaders: {
      ...Object.fromEntries(Object.entries(named).map(([header, name]) => [header, `\${env:${name}}`])),
      ...(token && { Authorization: `Bearer \${env:${token}}` }),
    },
  };
}

/** Less than a second was meant in another unit. */
function secondsOf(timeout: unknown, perSecond: number | undefined): number | undefined {
  if (typeof timeout !== "number" || perSecond === undefined || !(timeout >= perSecond)) return undefined;
  return Math.min(timeout / perSecond, LONGEST_TIMEOUT_SECONDS);
}

function exclusionsOf(written: Written): Exclusion[] {
  const { tools, includeTools, enabledTools, enabled_tools, excludeTools, disabledTools, disabled_tools } = written;
  const onlyThese = [Array.isArray(tools) ? tools : undefined, includeTools, enabledTools, enabled_tools];
  const tables = Array.isArray(tools) ? [] : Object.entries(tools ?? {});
  return [
    ...[excludeTools, disabledTools, disabled_tools].flatMap((list) => list ?? []),
    ...tables.filter(([, table]) => (valueAt(table as Json, "enabled") ?? table) === false).map(([tool]) => tool),
    // Gemini CLI takes name(arguments) for the name.
    ...onlyThese.flatMap((list) =>
      !list || list.includes("*")
        ? []
        : [(tool: string) => !list.some((it) => it === tool || it.startsWith(`${tool}(`))],
    ),
  ];
}
