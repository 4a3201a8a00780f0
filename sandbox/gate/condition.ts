// A rule's `when`: CEL over the facts of one call.
import { Environment, type ParseResult } from "@marcbachmann/cel-js";
import type { Actor, Intent } from "../intent/intent.js";
import type { Exposure } from "../origins/exposure.js";
import { readsKeys, sendsOut } from "../origins/risks/leaks.js";
import type { CallRecord } from "../record/record.js";
import { type JsonObject, own } from "../util/json.js";
import { messageOf } from "../util/text.js";
import { TIME_LIMIT_MS, withinTimeLimit } from "../util/time-limit.js";
import { registerMatches } from "./matches.js";

/** All that a rule can read. The receipt is not among it. */
export type Facts = {
  tool: string;
  action: string;
  target: string;
  args: JsonObject;
  /** For each sensitive argument that the call has: its proven tag, or "none". */
  origins: Record<string, string>;
  actor: Actor;
  /** Absent if nothing in the configuration reads it. */
  conversation?: ConversationFacts;
};

export type ConversationFacts = {
  private: boolean;
  untrusted: boolean;
  privateSource: string;
  untrustedSource: string;
};

export function conversationFactsOf({ private: read, untrusted, unknown }: Exposure): ConversationFacts {
  return {
    private: (read ?? unknown) !== undefined,
    untrusted: (untrusted ?? unknown) !== undefined,
    privateSource: read?.source ?? "",
    untrustedSource: untrusted?.source ?? "",
  };
}

export function factsOf(
  tool: string,
  intent: Pick<Intent, "action" | "actor">,
  tagged: Pick<CallRecord, "originTags" | "originEvidence" | "exposure">,
): Facts {
  const origins = Object.keys(tagged.originEvidence).map(
    (name) => [name, own(tagged.originTags, name) ?? "none"] as const,
  );
  return {
    tool,
    action: intent.action.type,
    target: intent.action.resource,
    args: intent.action.parameters,
    origins: Object.fromEntries(origins),
    actor: intent.actor,
    ...(tagged.exposure && { conversation: conversationFactsOf(tagged.exposure) }),
  };
}

export interface Condition {
  source: string;
  program: ParseResult;
  /** Its cost can grow faster than the arguments do. */
  mayRunLong: boolean;
}

/** The value of `private` or `public`. */
export type Mark = boolean | Condition;

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};

const LOOPS = /\b(?:all|exists|exists_one|map|filter|bind|matches|split|join|duration)\b/;
export const TOO_SLOW = `It took longer than the limit of ${TIME_LIMIT_MS} ms`;

let environment: Environment | undefined;

function celEnvironment(): Environment {
  if (environment) return environment;
  environment = new Environment({ homogeneousAggregateLiterals: false, limits: { maxAstNodes: 1000, maxDepth: 32 } });
  for (const name of ["tool", "action", "target"]) environment.registerVariable(name, "string");
  for (const name of ["args", "origins", "actor"]) environment.registerVariable(name, "map");
  const schema = { private: "bool", untrusted: "bool", privateSource: "string", untrustedSource: "string" };
  environment.registerVariable({ name: "conversation", schema });
  environment.registerFunction("readsKeys(map): bool", readsKeys);
  environment.registerFunction("sendsOut(map): bool", sendsOut);
  registerMatches(environment);
  // Every JSON number is a CEL double, and nobody expects `args.amount + 1` to need `1.0`.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    for (const signature of [`double ${operator} int: double`, `int ${operator} double: double`]) {
      environment.registerOperator(signature, (left, right) => apply(Number(left), Number(right)));
    }
  }
  return environment;
}

/** Throws if it is not CEL. */
export function compileExpression(source: string): ParseResult {
  return celEnvironment().parse(source);
}

/** Throws if it fails on these facts, or takes too long. */
export function runExpression(program: ParseResult, facts: Facts): unknown {
  const ran = withinTimeLimit((): unknown => program(facts));
  if (!ran) throw new Error(TOO_SLOW);
  return ran.value;
}

export function compileCondition(source: string): Condition | { problem: string } {
  try {
    const program = compileExpression(source);
    const { error, type } = program.check();
    if (error) return { problem: celProblem(error) };
    return type === "bool" || type === "dyn"
      ? { source, program, mayRunLong: LOOPS.test(source) }
      : { problem: `It gives a ${type}, not true or false` };
  } catch (error) {
    return { problem: celProblem(error) };
  }
}

export function evaluateCondition({ program }: Condition, facts: Facts): boolean | { problem: string } {
  try {
    const value: unknown = program(facts);
    return typeof value === "boolean" ? value : { problem: "It gives neither true nor false" };
  } catch (error) {
    return { problem: celProblem(error) };
  }
}

/** In doubt it is: a condition that fails, or takes too long, counts as true. */
export function isMarked(mark: Mark, facts: Facts): boolean {
  if (typeof mark === "boolean") return mark;
  const evaluate = (): boolean => evaluateCondition(mark, facts) !== false;
  return mark.mayRunLong ? (withinTimeLimit(evaluate)?.value ?? true) : evaluate();
}

/** The library's full message repeats the source with a caret; its summary is the cause alone. */
export function celProblem(error: unknown): string {
  return error instanceof Error && "summary" in error ? String(error.summary) : messageOf(error);
}
