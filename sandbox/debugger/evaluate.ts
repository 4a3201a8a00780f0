// CEL on a paused call. It sees what a rule sees, so whatever works here can be pasted into `when`.
import { type ASTNode, serialize } from "@marcbachmann/cel-js";
import { type Facts, celProblem, compileExpression, runExpression, factsOf } from "../gate/condition.js";
import type { CallRecord } from "../record/record.js";
import { type Json, isJsonObject } from "../util/json.js";

export type Evaluated = { value: Json } | { problem: string };

const NOT_FOLLOWED = "conversation is recorded only if a binding has public, or a rule reads it";

/** A call that was refused has no intent, but its tool and arguments can still be asked about. */
export function factsAt(record: CallRecord): Facts {
  const parameters = isJsonObject(record.arguments) ? record.arguments : {};
  const intent = record.intent ?? { action: { type: "", resource: "", parameters }, actor: { id: "", type: "" } };
  return factsOf(record.tool, intent, record);
}

export function evaluate(source: string, record: CallRecord): Evaluated {
  try {
    const value = runExpression(compileExpression(source), factsAt(record));
    return { value: JSON.parse(JSON.stringify(value ?? null, asJson)) as Json };
  } catch (error) {
    const problem = celProblem(error);
    return { problem: !record.exposure && /\bconversation\b/.test(problem) ? NOT_FOLLOWED : problem };
  }
}

/** A logpoint's message, with the value of each `{expression}` in its place. */
export function filledIn(message: string, record: CallRecord | undefined): string {
  return message.replace(/\{([^{}]+)\}/g, (_, source: string) => {
    const outcome = record ? evaluate(source, record) : { problem: "This step is no call" };
    if ("problem" in outcome) return `<${outcome.problem}>`;
    return typeof outcome.value === "string" ? outcome.value : JSON.stringify(outcome.value);
  });
}

/** The condition and each of its parts, outermost first. All are worked out, even those that `&&` or `||` skipped. */
export function partsOf(condition: string, record: CallRecord): [expression: string, Evaluated][] {
  const expressions = new Set<string>();
  const visit = (node: ASTNode): void => {
    if (isConstant(node)) return;
    expressions.add(serialize(node));
    operandsOf(node).forEach(visit);
  };
  visit(compileExpression(condition).ast);
  return Array.from(expressions, (expression) => [expression, evaluate(expression, record)]);
}

function isConstant(node: ASTNode): boolean {
  return node.op === "value" || (node.op === "list" && node.args.every(isConstant));
}

function operandsOf(node: ASTNode): ASTNode[] {
  if (node.op === "." || node.op === "[]") return [];
  // The arguments of a macro such as `exists` mean nothing outside it.
  if (node.op === "rcall") return [node.args[1]];
  if (node.op === "call") return node.args[0] === "has" ? [] : node.args[1];
  return [node.args].flat(2).filter((operand): operand is ASTNode => isJsonObject(operand) && "op" in operand);
}

function asJson(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  return value instanceof Map ? Object.fromEntries(value) : value;
}
