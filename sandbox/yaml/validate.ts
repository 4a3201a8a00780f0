// Checks a YAML file against a zod schema, and words each issue for the person who typed it.
import type * as z from "zod";
import { originTagSchema } from "../origins/origin.js";
import { isJsonObject } from "../util/json.js";
import { nearest, suggest } from "../util/nearest.js";
import { clip, listOf } from "../util/text.js";
import { type Problem, throwIfErrors } from "./problem.js";
import type { Path, YamlFile } from "./yaml-file.js";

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
  const outcome = schema.safeParse(value, {
    // A file is checked once, so compiling its schema would cost more than it saves.
    jitless: true,
    reportInput: true,
    // Only here is the schema at hand, so the keys that it knows travel in the message.
    error: (issue) => (issue.code === "unrecognized_keys" ? keysOf(issue.inst).join(" ") : undefined),
  });
  const problems =
    outcome.error?.issues.slice(0, MAX_PROBLEMS).flatMap((issue) => explain(issue, issue.path, yaml)) ?? [];
  // A misspelt key is also a missing one. Saying it once is enough.
  const meant = new Set(problems.map((problem) => problem.replacement));
  throwIfErrors(problems.filter((problem) => !meant.has(/^"(\w+)" is missing/.exec(problem.message)?.[1] ?? "")));
  return outcome.data as z.infer<Schema>;
}

function keysOf(schema: unknown): string[] {
  return typeof schema === "object" && schema !== null && "shape" in schema && isJsonObject(schema.shape)
    ? Object.keys(schema.shape)
    : [];
}

function explain(issue: Issue, path: Path, yaml: YamlFile): Problem[] {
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
        const message = `${subject} has to be a kind, or a list of origins. Write it as [${origin}].`;
        return [yaml.problem(path, message, { replacement: `[${origin}]` })];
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
      const given = typeof issue.input === "string" ? issue.input : JSON.stringify(issue.input);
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

function wrongType(subject: string, expected: string[], input: unknown, path: Path, yaml: YamlFile): Problem {
  const wanted = listOf([...new Set(expected.map((type) => TYPE_NAMES[type] ?? type))], "or");
  if (input === undefined) return yaml.problem(path, `${subject} is missing.`);
  if (input === null) return yaml.problem(path, `${subject} is empty. It has to be ${wanted}.`);
  if (expected.includes("string") && (typeof input === "number" || typeof input === "boolean")) {
    const message = `${subject} has to be text, but YAML reads ${input} as a ${typeof input}. Put it in quotes.`;
    return yaml.problem(path, message, { replacement: `"${input}"` });
  }
  const isScalar = typeof input !== "object";
  const hint =
    expected.includes("string") && isJsonObject(input)
      ? ' Put text that holds ": " or starts with { in quotes.'
      : expected.includes("array") && isScalar
        ? ` Write it as [${clip(JSON.stringify(input).replaceAll('"', ""), 80)}].`
        : "";
  return yaml.problem(path, `${subject} has to be ${wanted}.${hint}`);
}
