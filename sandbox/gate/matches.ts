// CEL's `matches` takes RE2, where the library's takes JavaScript.
import { type ASTNode, type Environment, EvaluationError } from "@marcbachmann/cel-js";
import { type Pattern, re2PatternOf } from "../util/re2.js";

/** The parts of the library's checker and evaluator that a macro is given. */
interface Checker {
  check(node: ASTNode, context: unknown): { kind: string; name: string };
  getType(name: string): unknown;
  createError(code: string, message: string, node: ASTNode): Error;
}
interface Evaluator {
  run(node: ASTNode, context: unknown): unknown;
  debugType(value: unknown): { name: string };
}

/** A pattern that only JavaScript takes, as with a lookahead, is read as JavaScript. Undefined if neither takes it. */
export function rulePatternOf(source: string): Pattern | undefined {
  const pattern = re2PatternOf(source);
  try {
    return pattern ?? new RegExp(source);
  } catch {
    return undefined;
  }
}

export function registerMatches(environment: Environment): void {
  // A built-in function cannot be replaced, but a macro of its name goes first, whatever receiver it declares.
  for (const signature of ["bytes.matches(ast): bool", "matches(ast, ast): bool"])
    environment.registerFunction(
      signature,
      ({ ast, receiver, args }: { ast: ASTNode; receiver?: ASTNode; args: ASTNode[] }) =>
        matching(ast, receiver ?? args[0]!, args.at(-1)!),
    );
}

function matching(call: ASTNode, subject: ASTNode, given: ASTNode) {
  // Compiled now, so that loading the engine is not counted against a call's time limit.
  let source = given.op === "value" && typeof given.args === "string" ? given.args : "";
  let pattern = rulePatternOf(source);
  const noOverload = (types: { name: string }[]): string =>
    `found no matching overload for '${types[0]!.name}.matches(${types[1]!.name})'`;
  return {
    async: false,
    typeCheck(checker: Checker, _: unknown, context: unknown): unknown {
      const types = [subject, given].map((node) => checker.check(node, context));
      if (types.every(({ kind, name }) => kind === "dyn" || name === "string")) return checker.getType("bool");
      throw checker.createError("no_matching_overload", noOverload(types), call);
    },
    evaluate(evaluator: Evaluator, _: unknown, context: unknown): boolean {
      const [text, wanted] = [evaluator.run(subject, context), evaluator.run(given, context)];
      if (typeof text !== "string" || typeof wanted !== "string")
        throw new EvaluationError(noOverload([text, wanted].map((value) => evaluator.debugType(value))), call);
      if (wanted !== source) [pattern, source] = [rulePatternOf(wanted), wanted];
      if (!pattern) throw new EvaluationError(`Invalid regular expression: ${wanted}`, call);
      return pattern.test(text);
    },
  };
}
