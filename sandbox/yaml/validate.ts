// Checks a YAML file against a zod schema, and words each issue for the person who typed it.
import type * as z from "zod";
import { originTagSchema } from "../origins/origin.js";
import { type Json, isJsonObject } from "../util/json.js";
import { nearest, suggest } from "../util/nearest.js";
import { clip, listOf } from "../util/text.js";
import { type Problem, throwIfErrors } from "./problem.js";
import { type Locator, type Path, YamlFile } from "./yaml-file.js";
import { flowText } from "./yaml-text.js";

type Issue = z.core.$ZodIssue;

const MAX_PROBLEMS = 50;
const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a block of keys and values",
  record: "a block of keys and values",
};

export function validate<Schema extends z.ZodType>(yaml: YamlFile, schema: Schema): z.infer<Schema> {
  // Keys that start with x- are the writer's own, and a place for anchors.
  const value = isJsonObject(yaml.value)
    ? Object.fromEntries(Object.entries(yaml.value).filter(([key]) => !key.startsWith("x-")))
    : yaml.value;
  const { data, problems } = parsed(value, schema, yaml);
  throwIfErrors(problems);
  return data as z.infer<Schema>;
}

/** `placed` turns a path in the value into one in the file. */
export function parsed<Schema extends z.ZodType>(
  value: unknown,
  schema: Schema,
  yaml: Locator,
  placed = (path: Path): Path => path,
): { data: z.infer<Schema> | undefined; problems: Problem[] } {
  const { data, error } = schema.safeParse(value, {
    // A file is checked once, so compiling its schema would cost more than it saves.
    jitless: true,
    reportInput: true,
    // Only here is the schema at hand, so the keys that it knows travel in the message.
    error: (issue) => (issue.code === "unrecognized_keys" ? keysOf(issue.inst).join(" ") : undefined),
  });
  const problems =
    error?.issues.slice(0, MAX_PROBLEMS).flatMap((issue) => explain(issue, placed(issue.path), yaml)) ?? [];
  // A misspelt key is also a missing one. Saying it once is enough.
  const meant = new Set(problems.map((problem) => problem.replacement));
  return {
    data,
    problems: problems.filter(({ message }) => !meant.has(/^"(\w+)" is missing/.exec(message)?.[1] ?? "")),
  };
}

function keysOf(schema: unknown): string[] {
  return typeof schema === "object" && schema !== null && "shape" in schema && isJsonObject(schema.shape)
    ? Object.keys(schema.shape)
    : [];
}

function explain(issue: Issue, path: Path, yaml: Locator): Problem[] {
  const last = path.at(-1);
  const subject = last === undefined ? "The file" : typeof last === "number" ? "This item" : `"${String(last)}"`;
  if (issue.input === undefined && issue.code !== "custom" && issue.code !== "invalid_union")
    return [
      yaml.problem(path, `${subject} is missing.${last === "version" ? " Start the file with: version: 1" : ""}`),
    ];

  switch (issue.code) {
    case "unrecognized_keys": {
      const known = issue.message.split(" ");
      return issue.keys.map((key) => {
        const message = `Unknown key "${clip(key, 80)}". ${suggest(key, known)}`;
        return yaml.problem([...path, key], message, { part: "key", replacement: nearest(key, known) });
      });
    }
    case "invalid_union": {
      const origin = loneOrigin(issue);
      if (origin !== undefined) {
        return [asList(`${subject} has to be a kind, or a list of origins.`, [origin], path, yaml)];
      }
      const fitting = issue.errors.filter(
        (issues) => !issues.some((inner) => inner.path.length === 0 && inner.code === "invalid_type"),
      );
      const ofItsKind =
        fitting.find((issues) => issues.some((inner) => inner.path.length > 0 || inner.code === "unrecognized_keys")) ??
        fitting.at(-1);
      if (ofItsKind) return ofItsKind.flatMap((inner) => explain(inner, [...path, ...inner.path], yaml));
      const kinds = issue.errors.flat().flatMap((inner) => (inner.code === "invalid_type" ? [inner.expected] : []));
      return [wrongType(subject, kinds, issue.input, path, yaml)];
    }
    case "invalid_type":
      return [wrongType(subject, [issue.expected], issue.input, path, yaml)];
    case "invalid_value": {
      const given = typeof issue.input === "string" ? issue.input : (JSON.stringify(issue.input) ?? typeof issue.input);
      const allowed = issue.values.map(String);
      return [
        yaml.problem(path, `${subject} cannot be "${clip(given, 80)}". ${suggest(given, allowed)}`, {
          replacement: nearest(given, allowed),
        }),
      ];
    }
    case "too_small":
      return [
        yaml.problem(
          path,
          issue.origin === "number" ? `${subject} has to be at least ${issue.minimum}.` : `${subject} cannot be empty.`,
        ),
      ];
    case "too_big":
      return [yaml.problem(path, `${subject} is past the limit of ${issue.maximum}.`)];
    case "invalid_key":
      return [yaml.problem(path, issue.issues[0]?.message ?? issue.message, { part: "key" })];
    default:
      return [yaml.problem(path, issue.message)];
  }
}

/** The origin that was meant, where a word stands that has to be a kind or else a list of origins. */
function loneOrigin({ input, errors }: z.core.$ZodIssueInvalidUnion): string | undefined {
  const issues = errors.flat();
  const takesList = issues.some((issue) => issue.code === "invalid_type" && issue.expected === "array");
  const kinds = issues.flatMap((issue) => (issue.code === "invalid_value" ? issue.values.map(String) : []));
  if (typeof input !== "string" || !takesList || kinds.length === 0) return undefined;
  const meant = nearest(input, [...originTagSchema.options, ...kinds]);
  return originTagSchema.options.find((origin) => origin === meant);
}

function wrongType(subject: string, expected: string[], input: unknown, path: Path, yaml: Locator): Problem {
  const wanted = listOf([...new Set(expected.map((type) => TYPE_NAMES[type] ?? type))], "or");
  if (input === undefined) return yaml.problem(path, `${subject} is missing.`);
  if (input === null) return yaml.problem(path, `${subject} is empty. It has to be ${wanted}.`);
  if (expected.includes("string") && (typeof input === "number" || typeof input === "boolean")) {
    const cause = isYaml(yaml) ? `YAML reads ${input} as` : `${input} is`;
    const message = `${subject} has to be text, but ${cause} a ${typeof input}. Put it in quotes.`;
    return yaml.problem(path, message, { replacement: `"${input}"` });
  }
  const message = `${subject} has to be ${wanted}.`;
  if (expected.includes("array") && typeof input === "string")
    return asList(message, input.trim().split(/\s*,\s*/), path, yaml);
  if (expected.includes("array") && (typeof input === "number" || typeof input === "boolean"))
    return asList(message, [input], path, yaml);
  const isMisread = expected.includes("string") && isJsonObject(input) && isYaml(yaml);
  return yaml.problem(path, isMisread ? `${message} Put text that holds ": " or starts with { in quotes.` : message);
}

function asList(cause: string, items: Json[], path: Path, yaml: Locator): Problem {
  const replacement = isYaml(yaml) ? flowText(items) : JSON.stringify(items);
  return yaml.problem(path, `${cause} Write it as ${clip(replacement, 80)}.`, { replacement });
}

function isYaml(yaml: Locator): boolean {
  return yaml instanceof YamlFile;
}
