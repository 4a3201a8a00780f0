// Checks the entries under `servers:`. Nothing is started here, and no variable is read.
import { MOCK_SERVER } from "../mocks/mocks.js";
import type { Problem } from "../yaml/problem.js";
import type { Written } from "./bindings.js";
import { isSecret } from "./secret-values.js";
import type { ServerEntry } from "./server-schema.js";

export interface ConfiguredServer {
  name: string;
  entry: ServerEntry;
  written: Written;
}

export function buildServer(name: string, entry: ServerEntry, written: Written, problems: Problem[]): ConfiguredServer {
  const { yaml, path } = written;
  const complain = (message: string, ...below: string[]): void =>
    void problems.push(yaml.problem([...path, ...below], message, { part: "key" }));

  const isLocal = entry.command !== undefined;
  const othersKeys = isLocal ? (["url", "headers", "oauth"] as const) : (["args", "cwd", "env", "envFile"] as const);
  if (name === MOCK_SERVER) complain(`"${name}" is the name of the built-in systems. Choose another.`);
  if (!isLocal && entry.url === undefined) complain(`Server "${name}" needs a command or a url.`);
  else if (entry.type !== undefined && (entry.type === "stdio") !== isLocal)
    complain(`A server of type ${entry.type} needs a ${isLocal ? "url" : "command"}.`, "type");
  else {
    for (const key of othersKeys.filter((other) => entry[other] !== undefined))
      complain(`A server with a ${isLocal ? "command" : "url"} takes no "${key}".`, key);
  }
  if (entry.oauth && !isLocal && hasOwnAuthorization(entry))
    complain('A server with its own Authorization header takes no "oauth".', "oauth");
  if (entry.oauth?.clientSecret && !entry.oauth.clientId)
    complain("A clientSecret needs its clientId.", "oauth", "clientSecret");
  return { name, entry, written };
}

export function takesSignIn(entry: ServerEntry): boolean {
  return entry.url !== undefined && !hasOwnAuthorization(entry);
}

function hasOwnAuthorization({ headers = {} }: ServerEntry): boolean {
  return Object.keys(headers).some((header) => header.toLowerCase() === "authorization");
}

export function writtenSecrets({ entry, written: { yaml, path } }: ConfiguredServer): Problem[] {
  return (["env", "headers", "oauth"] as const).flatMap((section) =>
    Object.entries(section === "oauth" ? { clientSecret: entry.oauth?.clientSecret } : (entry[section] ?? {}))
      .filter(([key, value]) => value && isSecret(key, value) && !value.includes("${"))
      .map(([key]) =>
        yaml.problem(
          [...path, section, key],
          `${key} looks like a secret. Keep it in the environment, and write \${env:NAME} here.`,
          { severity: "warning", part: "key" },
        ),
      ),
  );
}
