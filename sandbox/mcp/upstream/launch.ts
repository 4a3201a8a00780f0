// Fills a server's variables from the environment, just before it is started, and notes which values are secrets.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, relative, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { isSecret, mayBeSecret, passwordsIn, passwordsInArgs } from "../../config/secret-values.js";
import { type ConfiguredServer, takesSignIn } from "../../config/servers.js";
import type { Secret } from "../../record/secrets.js";
import { own } from "../../util/json.js";
import { InputError } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";
import type { Path } from "../../yaml/yaml-file.js";
import { type Variables, layered, valueIn } from "./environment.js";
import { readStored, secretsOf } from "./oauth/store.js";

const VARIABLE = /\$(\$?)\{([^{}]*)\}/g;
/** A server that held these could stamp calls, or call the gate as a client. */
const GATE_ONLY = ["GATEHOUSE_HOST_KEY", "GATEHOUSE_TOKEN"];
/** It makes the editor's own program run as Node, and would do the same to any Electron app that a server starts. */
const RUN_AS_NODE = "ELECTRON_RUN_AS_NODE";

export interface ProcessLaunch {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface HttpLaunch {
  url: string;
  headers: Record<string, string>;
  legacySse: boolean;
  /** Absent where the entry has its own Authorization header. */
  signIn?: SignInSettings;
}

export interface SignInSettings {
  /** Its name, for messages. */
  server: string;
  clientId?: string;
  clientSecret?: string;
  scopes?: string[];
  callbackPort?: number;
}

export interface Launch {
  how: ProcessLaunch | HttpLaunch;
  secrets: Secret[];
}

/** Throws an InputError that names the variable, if one cannot be filled. */
export function launchOf(
  { name, entry, written }: ConfiguredServer,
  environment = process.env,
  platform = process.platform,
): Launch {
  const { yaml, path } = written;
  const folder = dirname(yaml.file);
  const builtIn = { workspaceFolder: folder, userHome: homedir(), pathSeparator: sep, "/": sep };
  const secrets: Secret[] = [];
  const refusal = (at: Path, message: string): InputError =>
    new InputError([yaml.problem([...path, ...at], `Server "${name}" ${message}`)]);

  const fill = (text: string, ...at: Path): string => expand(text, at, secrets);
  const expand = (text: string, at: Path, found: Secret[]): string =>
    text.replace(VARIABLE, (whole, escaped: string, inner: string) => {
      const fixed = escaped ? whole.slice(1) : own(builtIn, inner);
      if (fixed !== undefined) return fixed;
      const [, variable, fallback] = /^(?:env:)?([A-Za-z_]\w*)(?::-(.*))?$/.exec(inner) ?? [];
      if (variable === undefined)
        throw refusal(
          at,
          `uses ${whole}, which Gatehouse cannot fill. Keep the value in the environment, and write \${env:NAME}.`,
        );
      const set = valueIn(environment, variable, platform);
      const value = set || (fallback ?? set);
      if (value === undefined) throw refusal(at, `needs the environment variable ${variable}, which is not set.`);
      if (value !== fallback && mayBeSecret(value)) found.push({ name: variable, value });
      return value;
    });
  const fillAll = <Unset extends null = never>(key: string, members: Record<string, string | Unset> = {}) =>
    Object.fromEntries(
      Object.entries(members).map(([member, text]) => [member, text === null ? text : fill(text, key, member)]),
    );
  const launch = (how: Launch["how"], given: Record<string, string>): Launch => {
    for (const [key, value] of Object.entries(given)) {
      if (isSecret(key, value)) secrets.push({ name: key, value: value.replace(/^(?:Bearer|Basic|Token) /i, "") });
      for (const password of passwordsIn(value)) secrets.push({ name: key, value: password });
    }
    for (const password of "url" in how ? passwordsIn(how.url) : passwordsInArgs(how.args))
      secrets.push({ name: "password", value: password });
    return { how, secrets };
  };

  if (entry.command === undefined) {
    const url = fill(entry.url ?? "", "url");
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw refusal(["url"], "needs a url that starts with http:// or https://.");
    if (new URL(url).password) throw refusal(["url"], "has a password in its url. Send it in an Authorization header.");
    const headers = fillAll<never>("headers", entry.headers);
    const how = { url, headers, legacySse: entry.type === "sse" };
    if (!takesSignIn(entry)) return launch(how, headers);

    const { oauth = {} } = entry;
    // A client's id is public, and stands in the address of the provider's page.
    const clientId = oauth.clientId && expand(oauth.clientId, ["oauth", "clientId"], []);
    const clientSecret = oauth.clientSecret && fill(oauth.clientSecret, "oauth", "clientSecret");
    if (clientSecret) secrets.push({ name: "client_secret", value: clientSecret });
    secrets.push(...secretsOf(readStored(url)));
    return launch(
      { ...how, signIn: { ...oauth, server: name, clientId, clientSecret: clientSecret || undefined } },
      headers,
    );
  }

  const cwd = resolve(folder, fill(entry.cwd ?? ".", "cwd"));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw refusal(["cwd"], `has no folder ${cwd} to run in.`);
  const envFile = entry.envFile && resolve(folder, fill(entry.envFile, "envFile"));
  if (envFile && !existsSync(envFile)) throw refusal(["envFile"], `has no file ${envFile}.`);

  const command = fill(entry.command, "command");
  const withheld = relative(command, process.execPath) === "" ? GATE_ONLY : [...GATE_ONLY, RUN_AS_NODE];
  const env = layered(
    [
      environment,
      Object.fromEntries(withheld.map((key) => [key, null])),
      envFile ? (parseEnv(readText(envFile)) as Variables) : {},
      fillAll("env", entry.env),
    ],
    platform,
  );
  const args = (entry.args ?? []).map((arg, index) => fill(arg, "args", index));
  return launch({ command, args, cwd, env }, env);
}
