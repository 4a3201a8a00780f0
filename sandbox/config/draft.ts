import { scalarText } from "../yaml/yaml-text.js";
import { declaredArguments } from "./json-schema.js";
import type { ProvidedTool } from "./known-tools.js";

const PROSE = /body|content|text|message|description|subject|title|comment|note|summary|query|pattern|edits/i;

/**
 * A first binding for a tool, from its schema, as lines to put under `tools:`. It errs on the strict side, since a
 * tool's own account of itself is not to be trusted: every text argument is sensitive, and no result field is trusted.
 */
export function draftBinding({
  name,
  inputSchema,
  readOnlyHint,
  server,
}: Pick<ProvidedTool, "name" | "inputSchema" | "readOnlyHint" | "server">): string {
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
    ...(server === undefined ? [] : [`  server: ${scalarText(server)}`]),
    `  target: ${scalarText(target)}`,
    ...(readOnlyHint ? ["  readOnly: true # by the tool's own account"] : []),
    ...(guarded.length > 0 ? ["  sensitive:"] : []),
    ...guarded.map((argument) => `    ${scalarText(argument)}: ${origins(argument)}`),
  ].join("\n");
}

/** A rule that allows one tool, as lines to put under `rules:`. Its id is new, since an old one would replace that rule. */
export function draftAllowRule(tool: string, takenIds: readonly string[]): string {
  return [`- id: ${freeId(`allow-${tool}`, takenIds)}`, `  tools: [${scalarText(tool)}]`, "  verdict: ALLOW"].join(
    "\n",
  );
}

/** Allows a server's drafted tools, and has a person approve each that changes something with no argument to guard. */
export function draftServerRules(
  server: string,
  tools: readonly ProvidedTool[],
  takenIds: readonly string[],
): string[] {
  const isUnguarded = (tool: ProvidedTool): boolean =>
    !tool.readOnlyHint && !draftBinding(tool).includes("\n  sensitive:");
  const rule = (stem: string, verdict: string, covered: readonly ProvidedTool[]): string[] => {
    // In a rule, a * would stand for other tools too.
    const names = covered.filter(({ name }) => !name.includes("*")).map(({ name }) => `    - ${scalarText(name)}`);
    return names.length === 0
      ? []
      : [`- id: ${freeId(`${stem}-${server}`, takenIds)}`, `  verdict: ${verdict}`, "  tools:", ...names];
  };
  return [
    ...rule(
      "allow",
      "ALLOW",
      tools.filter((tool) => !isUnguarded(tool)),
    ),
    ...rule("ask", "ESCALATE", tools.filter(isUnguarded)),
  ];
}

function freeId(wanted: string, takenIds: readonly string[]): string {
  const stem = wanted.replace(/[^A-Za-z\d]+/g, "-").slice(0, 106);
  let id = stem;
  for (let count = 2; takenIds.includes(id); count++) id = `${stem}-${count}`;
  return id;
}
