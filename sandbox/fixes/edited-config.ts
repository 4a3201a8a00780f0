// A configuration with changes made to its text, as it would be once that is saved.
import { existsSync } from "node:fs";
import { type ConfiguredBinding, readsExposure } from "../config/bindings.js";
import { type Config, loadConfig } from "../config/config.js";
import { bindingSchema } from "../config/config-schema.js";
import { DEMO_CONFIG } from "../config/locate.js";
import type { Hole } from "../probe/hole.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { readText } from "../yaml/read-text.js";
import { setValue, valueAt, withValueAt } from "../yaml/set-value.js";
import { type Path, YamlFile } from "../yaml/yaml-file.js";

/** An undefined value removes the key. */
export type Change = { value: Json | undefined; path: Path } & ({ tool: string } | { rule: string } | { top: true });

/** The user's own file, which need not exist yet. */
export interface ConfigFile {
  file: string;
  text: string;
}

export function ownFileOf({ file }: Config): ConfigFile {
  return { file, text: readText(file) };
}

/** A binding or a rule that the file only inherits is copied into it first. Throws an InputError if it cannot be done. */
export function withChanges({ file, text }: ConfigFile, changes: readonly Change[], config: Config): string {
  return changes.reduce((changed, change) => {
    const { path, value } = change;
    const own = (new YamlFile(file, changed.replace(/^\uFEFF/, "")).value ?? {}) as Json;
    const set = (at: Path, to: Json | undefined): string => setValue(changed, at, to, file);
    if ("top" in change) return set(path, value);
    if ("tool" in change) {
      const at = ["tools", change.tool];
      return valueAt(own, at)
        ? set([...at, ...path], value)
        : set(at, withValueAt(entryOf(config.bindings.get(change.tool)), path, value));
    }
    const rules = [valueAt(own, ["rules"]) ?? []].flat();
    const index = rules.findIndex((rule) => isJsonObject(rule) && rule["id"] === change.rule);
    if (index >= 0) return set(["rules", index, ...path], value);
    const { id, tools, when, verdict, reason } = config.rules.find((rule) => rule.id === change.rule) ?? {};
    return set(
      ["rules"],
      [...rules, withValueAt(plain({ id, tools, when: when?.source, verdict, reason }), path, value)!],
    );
  }, text);
}

/** Undefined if the hole has no edit that is sure to be right. */
export function withHoleClosed(own: ConfigFile, { fix }: Hole, config: Config): string | undefined {
  return fix && withChanges(own, [fix], config);
}

/** With the tools, and the modules' bindings, that the running configuration has. Nothing is started. */
export function configWith({ file, text }: ConfigFile, running: Config): Config {
  const edited = loadConfig(
    file,
    (named) => (named === file ? text.replace(/^\uFEFF/, "") : readText(named)),
    (named) => named === file || existsSync(named),
  );
  const bindings = new Map(edited.bindings);
  for (const [tool, binding] of running.bindings) {
    const isInCode = !/\.ya?ml$/i.test(binding.written.yaml.file);
    if (isInCode && (bindings.get(tool)?.at?.file ?? DEMO_CONFIG) === DEMO_CONFIG) bindings.set(tool, binding);
  }
  const { provided, secrets, pins } = running;
  return { ...edited, bindings, provided, secrets, pins, readsExposure: readsExposure(bindings, edited.rules) };
}

/** A binding in a module has keys that YAML has not. */
function entryOf(binding: ConfiguredBinding | undefined): JsonObject {
  return plain(Object.fromEntries(Object.entries(binding?.entry ?? {}).filter(([key]) => key in bindingSchema.shape)));
}

function plain(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value)) as JsonObject;
}
