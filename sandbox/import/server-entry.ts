// A server's entry for gatehouse.yaml, with a variable in place of each secret.
import { delimiter, isAbsolute, join, relative, sep } from "node:path";
import { replaceSecrets } from "../config/secret-values.js";
import type { ServerEntry } from "../config/server-schema.js";
import { own } from "../util/json.js";
import { CLIENTS } from "./clients.js";
import type { GivenServer, LocalServer } from "./given-server.js";
import { oauthIn } from "./oauth-settings.js";
import { type Setting, translate, variableName } from "./variables.js";

export interface Converted {
  entry: ServerEntry;
  /** The secrets that stood in the file, by the variable that stands for each in `entry`. */
  lifted: Record<string, string>;
}

/** `key` is what the value is given for: a variable, a header or a flag. */
type Convert = (key: string, value: string, isVariable?: boolean) => string;

export function entryOf(name: string, { how, timeoutSeconds, oauth: given }: GivenServer, setting: Setting): Converted {
  const lifted: Record<string, string> = {};
  const lift = (secret: string, stem: string): string => {
    let variable = stem;
    for (let count = 2; (own(lifted, variable) ?? secret) !== secret; count++) variable = `${stem}_${count}`;
    lifted[variable] = secret;
    return `\${env:${variable}}`;
  };
  const convert: Convert = (key, value, isVariable) =>
    replaceSecrets(key, translate(value, setting), (secret, inner, isDefault) =>
      lift(secret, isDefault ? inner : variableName(isVariable && inner === key ? key : `${name}_${inner}`)),
    );

  const [oauth, leftOut] =
    "command" in how
      ? [undefined, Object.keys(given)]
      : oauthIn(given, {
          text: (value) => translate(value, setting),
          secret: (value) =>
            translate(value, setting).includes("${")
              ? convert("client_secret", value)
              : lift(value, variableName(`${name}_client_secret`)),
        });
  if (leftOut.length > 0) setting.notes.push(`Left out these OAuth settings of "${name}": ${leftOut.join(", ")}.`);
  if ("command" in how) return { lifted, entry: { ...localEntry(how, convert, setting), timeoutSeconds } };

  const url = convert("url", how.url);
  const headers = { ...convertAll(how.headers, convert), ...how.variableHeaders };
  const type = how.isSse ? "sse" : undefined;
  return {
    lifted,
    entry: { type, url, headers: Object.keys(headers).length > 0 ? headers : undefined, oauth, timeoutSeconds },
  };
}

function convertAll(members: Record<string, string | null>, convert: Convert): Record<string, string> {
  return Object.fromEntries(
    Object.entries(members).flatMap(([key, value]) => (value === null ? [] : [[key, convert(key, value)]])),
  );
}

function localEntry(server: LocalServer, convert: Convert, setting: Setting): ServerEntry {
  const { client } = setting.listing;
  const toWorkspace = relative(setting.configFolder, setting.workspace).replaceAll(sep, "/");
  const atHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, "${userHome}");
  const inWorkspace = (given: string): string => {
    const path = atHome(translate(given, setting));
    return path.startsWith("${") || isAbsolute(path) ? path : join(toWorkspace, path).replaceAll(sep, "/");
  };

  const args = server.args?.map((arg, index, all) => {
    const flag = /^--?([\w-]+)$/.exec(all[index - 1] ?? "")?.[1];
    const converted = convert(flag !== undefined && !arg.startsWith("-") ? flag : `arg${index + 1}`, arg);
    return CLIENTS[client].expandsArgs ? atHome(converted) : converted;
  });
  const env =
    server.env &&
    convertAll(server.env, (key, value) => {
      // VS Code adds to the path, where the others replace it.
      const before = client === "vscode" && /^path$/i.test(key) && !/\$\{env:path\}/i.test(value);
      return (before ? `\${env:${key}:-}${delimiter}` : "") + convert(key, value, true);
    });
  return {
    command: atHome(convert("command", server.command)),
    args,
    cwd: server.cwd === undefined ? toWorkspace || undefined : inWorkspace(server.cwd),
    env: env && { ...server.env, ...env },
    envFile: server.envFile && inWorkspace(server.envFile),
  };
}
