import { scalarText } from "./assist/yaml-text.js";
import type { ProvidedTool } from "./known-tools.js";
import { declaredArguments } from "./json-schema.js";

const PROSE = /body|content|text|message|description|subject|title|comment|note|summary|query|pattern|edits/i;

/**
 * A first binding for a tool, from its schema, as lines to put under `tools:`. It errs on the strict side, since a
 * tool's own account of itself is not to be trusted: every text argument is sensitive, and no result field is trusted.
 */
export function draftBinding({
  name,
  inputSchema,
  readOnlyHint,
}: Pick<ProvidedTool, "name" | "inputSchema" | "readOnlyHint">): string {
  const declared = declaredArguments(inputSchema);
  const typeOf = (argument: string): unknown => declared.schemaOf(argument)?.["type"];
  const isChoice = (argument: string): boolean =>
    typeOf(argument) === "boolean" || declared.schemaOf(argument)?.["enum"] !== undefined;
  const isNumber = (argument: string): boolean => typeOf(argument) === "number" || typeOf(argument) === "integer";
  const guarded = declared.names.filter((argument) => !isChoice(argument) && !(readOnlyHint && isNumber(argument)));

  const required = Array.isArray(inputSchema["required"]) ? inputSchema["required"] : [];
  const picker = guarded.find(
    (argument) =>
      required.includes(argument) &&
      !PROSE.test(argument) &&
      !/[{}]/.test(argument) &&
      (typeOf(argument) === "string" || isNumber(argument)),
  );
  const target = name.replace(/[{}]/g, "") + (picker === undefined ? "" : `:{${picker}}`);
  const origins = (argument: string): string =>
    PROSE.test(argument) ? "[user, named_source, records, composed]" : "[user, records]";
  return [
    `${scalarText(name)}:`,
    `  target: ${scalarText(target)}`,
    ...(readOnlyHint ? ["  readOnly: true # by the tool's own account"] : []),
    ...(guarded.length > 0 ? ["  sensitive:"] : []),
    ...guarded.map((argument) => `    ${scalarText(argument)}: ${origins(argument)}`),
  ].join("\n");
}

/** A rule that allows one tool, as lines to put under `rules:`. Its id is new, since an old one would replace that rule. */
export function draftAllowRule(tool: string, takenIds: readonly string[]): string {
  const stem = `allow-${tool.replace(/[^A-Za-z\d]+/g, "-").slice(0, 100)}`;
  let id = stem;
  for (let count = 2; takenIds.includes(id); count++) id = `${stem}-${count}`;
  return [`- id: ${id}`, `  tools: [${scalarText(tool)}]`, "  verdict: ALLOW"].join("\n");
}
