import { type Config, loadConfig } from "../config/config.js";
import { parseYamlDocument } from "../util/parse-yaml.js";
import { unlessBroken } from "../yaml/problem.js";
import type { ReadText } from "../yaml/read-text.js";
import { FORMAT_VERSION } from "../yaml/shared-schemas.js";

/** Stands in for a configuration that has never loaded: only what it extends, or else nothing. */
export function salvageConfig(file: string, read: ReadText): Config {
  const extending = (base?: unknown): Config =>
    loadConfig(file, (layer) =>
      layer === file ? JSON.stringify({ version: FORMAT_VERSION, extends: base }) : read(layer),
    );
  return unlessBroken(() => extending(parseYamlDocument(read(file)).get("extends"))) ?? extending();
}
