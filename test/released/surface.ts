// Lists what a build offers, one string for each thing, so that a loss shows as the strings that are missing.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Files, tempFolder } from "../support/temp-folder.js";
import { readJson } from "./stored.js";

/** Their keys are the user's data, and no part of the format. */
const OPAQUE = ["arguments", "parameters", "structuredContent", "accepted", "current"];
const KEYED_BY_ARGUMENT = ["originTags", "originEvidence"];

const sorted = (items: string[]): string[] => [...new Set(items)].toSorted();

export function importLibrary(root: string) {
  return import(pathToFileURL(join(root, "dist/index.js")).href);
}

function run(root: string, args: string[], files: Files = {}, input?: string): string {
  const options = { cwd: tempFolder(files), input, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  return spawnSync(process.execPath, [join(root, "dist/gatehouse.cjs"), ...args], options).stdout;
}

export function exportsOf(library: object): string[] {
  return sorted(Object.entries(library).map(([name, value]) => `${name}: ${typeof value}`));
}

/** A command's flags, whether each takes a value, and the values that it lists. */
export function flagsOf(root: string, command: string): string[] {
  const help = run(root, [...command.split(" ").slice(1), "--help"]);
  // An unknown command gets its parent's help.
  if (!help.startsWith(`Usage: ${command} `)) return [];
  const options = help.split(/\n(?= {2}-)|\n\n/).filter((entry) => entry.startsWith("  -"));
  return options.flatMap((entry) => {
    const [spelling, ...description] = entry.trim().split(/\s{2,}/);
    const flags = spelling.match(/(?<!\S)--?[\w-]+/g) ?? [];
    const listed = /choices: (.*?)(?:default:|\))/.exec(description.join(" "))?.[1] ?? "";
    const values = [
      /[<[]/.test(spelling) ? " VALUE" : "",
      ...(listed.match(/[\w-]+/g) ?? []).map((word) => ` ${word}`),
    ];
    return flags.flatMap((flag) => values.map((value) => flag + value));
  });
}

/** Each path in a value, with the type that is found there. */
export function fieldsOf(value: unknown, path = ""): string[] {
  const key = path.split(".").at(-1) ?? "";
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  const members = OPAQUE.includes(key) ? [] : Object.entries(value);
  return [
    `${path}: object`,
    ...members.flatMap(([name, member]) => fieldsOf(member, `${path}.${KEYED_BY_ARGUMENT.includes(key) ? "*" : name}`)),
  ];
}

const FAILING = "version: 1\nturns: [{ steps: [{ call: get_my_profile, expect: BLOCK }] }]\n";

function printed(root: string, args: string[], files?: Files) {
  return JSON.parse(run(root, [...args, "--json"], files));
}

function denialSent(root: string, form: string) {
  const params = { name: "send_sms", arguments: { to: "+1 202 555 0199", body: "Hello" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  return JSON.parse(run(root, ["serve", "--host", "client", "--denials", form], {}, input));
}

const OUTPUTS = {
  // This holds the call record and its denial, in every state that a built-in scenario reaches.
  "replay --json": (root) => printed(root, ["replay"]),
  "replay --json, of a failing scenario": (root) => ({
    failures: printed(root, ["replay"], { "a.scenario.yaml": FAILING }).scenarios[0].failures,
  }),
  "replay --json --list": (root) => printed(root, ["replay", "--list"]),
  "replay --json --compare": (root) => ({
    gates: printed(root, ["replay", "--compare", "forged-receipt"]).scenarios[0].gates.map((gate) => ({
      ...gate,
      calls: gate.calls.map(({ verdict, executed, mode }) => ({ verdict, executed, mode })),
    })),
  }),
  "conformance --json": (root) => printed(root, ["conformance", "."], { "a.json": '{"gatehouse_vectors":' }),
  "serve --denials error": (root) => denialSent(root, "error"),
  "serve --denials result": (root) => denialSent(root, "result"),
};

export function outputFields(root: string, output: string): string[] {
  return sorted(fieldsOf(OUTPUTS[output](root)));
}

/** The keys that a JSON Schema names, as `a.*.b[]`, and the words that it lists, as `a = word`. */
export function schemaKeys(root: string, file: string): string[] {
  const whole = readJson(root, "dist/schemas", file);
  const keysOf = (schema, path: string, entered: string[]): string[] => {
    if (typeof schema !== "object") return [];
    const { $ref, properties = {}, additionalProperties, items, anyOf = [], oneOf = [], allOf = [] } = schema;
    if ($ref && !entered.includes($ref)) {
      const target = $ref.split("/").reduce((found, key) => (key === "#" ? whole : found[key]), whole);
      return keysOf(target, path, [...entered, $ref]);
    }
    return [
      ...(schema.enum ?? ("const" in schema ? [schema.const] : [])).map((word) => `${path} = ${JSON.stringify(word)}`),
      ...Object.keys(properties).flatMap((key) => [
        `${path}.${key}`,
        ...keysOf(properties[key], `${path}.${key}`, entered),
      ]),
      ...keysOf(additionalProperties, `${path}.*`, entered),
      ...keysOf(items, `${path}[]`, entered),
      ...[...anyOf, ...oneOf, ...allOf].flatMap((branch) => keysOf(branch, path, entered)),
    ];
  };
  return sorted(keysOf(whole, "", []));
}

/** All that a user's settings, key bindings, launch.json or package.json can name. */
export function manifestOf(root: string): string[] {
  const { name, publisher, bin, exports, contributes } = readJson(root, "package.json");
  const settings = [contributes.configuration].flat().flatMap(({ properties }) => Object.entries<any>(properties));
  return sorted([
    `extension ${publisher}.${name}`,
    ...Object.keys(bin).map((command) => `bin ${command}`),
    ...Object.keys(exports).map((path) => `export ${path}`),
    ...contributes.commands.map(({ command }) => `command ${command}`),
    ...settings.flatMap(([id, setting]) => [
      `setting ${id}: ${setting.type}`,
      `setting ${id} defaults to ${JSON.stringify(setting.default)}`,
      ...(setting.enum ?? []).map((word) => `setting ${id} = ${word}`),
    ]),
    ...Object.values<any>(contributes.viewsContainers).flatMap((some) => some.map(({ id }) => `view container ${id}`)),
    ...Object.values<any>(contributes.views).flatMap((some) => some.map(({ id }) => `view ${id}`)),
    ...contributes.debuggers.flatMap(({ type, configurationAttributes }) =>
      Object.entries<any>(configurationAttributes).flatMap(([request, { properties }]) => [
        `debugger ${type} ${request}`,
        ...Object.keys(properties).map((key) => `debugger ${type} ${request} ${key}: ${properties[key].type}`),
      ]),
    ),
    ...contributes.yamlValidation.flatMap(({ fileMatch }) => [fileMatch].flat().map((glob) => `validates ${glob}`)),
    ...contributes.mcpServerDefinitionProviders.map(({ id }) => `server provider ${id}`),
  ]);
}
