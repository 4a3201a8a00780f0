// Writes a client's variables in Gatehouse's form, and escapes what that client would leave as text.
import { basename, dirname, relative, resolve, sep } from "node:path";
import { objectsOf, textOf } from "../agents/loose-json.js";
import { own } from "../util/json.js";
import { CLIENTS } from "./clients.js";
import type { Listing } from "./listed-servers.js";
import { foldersOf } from "./places.js";

const VARIABLE = /(\$?)\{((?:env|file):[^{}]*)\}|\$\{([^{}]*)\}|\$([A-Za-z_]\w*)/g;

export interface Setting {
  listing: Listing;
  workspace: string;
  /** Where the entries will stand, which is what ${workspaceFolder} means there. */
  configFolder: string;
  notes: string[];
}

export function translate(given: string, setting: Setting): string {
  const { fills, title } = CLIENTS[setting.listing.client];
  const braced = (inner: string): string => {
    const translated =
      (fills.includes("env") ? fromEnvironment(inner) : undefined) ??
      (fills.includes("editor") ? fromEditor(inner, setting) : undefined) ??
      (fills.includes("braced") && /^[A-Za-z_]\w*(?::-.*)?$/.test(inner) ? `\${${inner}}` : undefined);
    if (translated === undefined && /^(?:\w+:[\w.-]+|[A-Z][A-Z\d_]+|workspaceFolder)$/.test(inner))
      setting.notes.push(`\${${inner}} stays as text, since ${title} does not fill it.`);
    return translated ?? `$\${${inner}}`;
  };
  return given.replace(
    VARIABLE,
    (whole, dollar: string, prefixed?: string, inner?: string, bare?: string, at?: number) => {
      if (bare !== undefined) {
        // A password may hold a $, and these clients leave it there unless such a variable is set.
        const isMeant = bare in process.env || (/^[A-Z_][A-Z\d_]*$/.test(bare) && !/\w/.test(given[at! - 1] ?? ""));
        return fills.includes("bare") && isMeant ? `\${${bare}}` : whole;
      }
      if (prefixed === undefined) return braced(inner!);
      if (fills.includes("undollared")) return fromEnvironment(prefixed) ?? standIn(whole, prefixed, "", setting);
      return dollar ? braced(prefixed) : whole;
    },
  );
}

/** `localEnv` and `containerEnv` are a dev container's. */
function fromEnvironment(inner: string): string | undefined {
  const [, name, fallback] = /^(?:env|localEnv|containerEnv):([A-Za-z_]\w*)(?::-?(.*))?$/.exec(inner) ?? [];
  return name && `\${env:${name}${fallback === undefined ? "" : `:-${fallback}`}}`;
}

function fromEditor(inner: string, setting: Setting): string | undefined {
  const { listing, workspace, configFolder } = setting;
  const pathTo = (folder: string): string => {
    const path = relative(configFolder, folder).replaceAll(sep, "/");
    return `\${workspaceFolder}${path && `/${path}`}`;
  };
  if (["userHome", "pathSeparator", "/"].includes(inner)) return `\${${inner}}`;
  if (/^(?:workspace(?:Folder|Root)|(?:local|container)WorkspaceFolder|cwd)$/.test(inner)) return pathTo(workspace);
  if (/^(?:w|localW|containerW)orkspaceFolderBasename$/.test(inner)) return basename(workspace);
  if (/^CLAUDE_PROJECT_DIR(?::-.*)?$/.test(inner)) return pathTo(workspace);
  if (inner === "CLAUDE_PLUGIN_ROOT") return pathTo(resolve(dirname(listing.file)));

  const [, kind, id = ""] = /^(workspaceFolder|input|config|command|file):(?!-)(.+)$/.exec(inner) ?? [];
  if (kind === undefined) return undefined;
  const folder = own({ [basename(workspace)]: workspace, ...foldersOf(listing.file, listing.settings) }, id);
  if (kind === "workspaceFolder" && folder !== undefined) return pathTo(folder);
  const input = kind === "input" ? objectsOf(listing.inputs).find((it) => it["id"] === id) : undefined;
  return standIn(`\${${inner}}`, inner, input?.["password"] ? "" : textOf(input?.["default"]), setting);
}

/** For a value that only the client can get: by asking, from its settings, or out of a file. */
function standIn(whole: string, inner: string, fallback: string, { notes }: Setting): string {
  const name = variableName(inner.replace(/^file:(?:.*[\\/])?\.?|^\w+:/, ""));
  const hasFallback = /^[^{}]+$/.test(fallback);
  notes.push(
    hasFallback
      ? `${name} in the environment stands for ${whole}. Without it, the default holds.`
      : `Set ${name} in the environment: it stands for ${whole}.`,
  );
  return `\${env:${name}${hasFallback ? `:-${fallback}` : ""}}`;
}

export function variableName(given: string): string {
  return given
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/\W+/g, "_")
    .replace(/^(?=\d|$)/, "_")
    .toUpperCase();
}
