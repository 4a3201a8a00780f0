// What is wrong with the names under a binding's `sensitive` and `free`.
import { stepsOfPath, parseFieldPath } from "../origins/argument-paths.js";
import { nearest } from "../util/nearest.js";
import type { Problem } from "../yaml/problem.js";
import { scalarText } from "../yaml/yaml-text.js";
import { leavesOf } from "./argument-leaves.js";
import type { ConfiguredBinding } from "./bindings.js";
import type { Config } from "./config.js";
import type { DeclaredArguments } from "./json-schema.js";
import type { KnownTools } from "./known-tools.js";
import { PRESETS } from "./locate.js";
import { covers, hasPath, pathAdvice, pathsOf, reaches } from "./schema-paths.js";

const INDEX = /\[\d+\]/g;
const HOW_TO_WRITE = "Write it like options.mode or edits[].newText, where [] stands for every item.";

interface Slip {
  message: string;
  meant: string | undefined;
  /** False where the name could yet be that of an argument. */
  isSure: boolean;
}

/** `declared` is undefined while the tool's schema is not known. */
export function lintArguments(binding: ConfiguredBinding, declared: DeclaredArguments | undefined): Problem[] {
  const { tool, sensitive, free = [], written } = binding;
  const { yaml, path } = written;
  const problems: Problem[] = [];
  // With each slip mended, so that the argument that it stands for is not reported a second time.
  const named: string[] = [];
  const listed = [...sensitive.keys(), ...free];

  for (const name of sensitive.keys()) {
    const slip = slipIn(name, tool, declared, listed);
    named.push(slip?.meant ?? name);
    if (!slip) continue;
    const problem = yaml.problem([...path, "sensitive", name], slip.message, {
      part: "key",
      severity: slip.isSure ? "error" : "warning",
      replacement: slip.meant && scalarText(slip.meant),
    });
    // Other mistakes end in a denial that explains them. This one would end in a call that nothing checked.
    problems.push(slip.isSure ? { ...problem, opensGateFor: tool } : problem);
  }

  for (const [index, name] of free.entries()) {
    const warn = (message: string, meant?: string): void =>
      void problems.push(
        yaml.problem([...path, "free", index], message, {
          severity: "warning",
          replacement: meant && scalarText(meant),
        }),
      );
    const slip = name === "*" ? undefined : slipIn(name, tool, declared, listed);
    const guard = [...sensitive.keys()].find((guarded) => covers(guarded, name));
    named.push(slip?.meant ?? name);
    if (slip) warn(slip.message, slip.meant);
    else if (guard === name) warn(`"${name}" is both free and sensitive. It stays guarded. Take it out of one.`);
    else if (guard !== undefined) warn(`"${name}" is free, but the sensitive "${guard}" covers it. It stays guarded.`);
  }
  return [...problems, ...(declared && binding.free ? unnamedArguments(binding, declared, named) : [])];
}

function slipIn(
  name: string,
  tool: string,
  declared: DeclaredArguments | undefined,
  listed: readonly string[],
): Slip | undefined {
  if (declared?.names.includes(name)) return undefined;
  const withoutIndexes = name.replace(INDEX, "[]");
  const malformed = `"${name}" is not a path. ${HOW_TO_WRITE}`;
  if (!declared || hasPath(declared, name)) {
    // An argument may be called filter[name], but hardly edits[0].
    const meant = parseFieldPath(withoutIndexes) && withoutIndexes;
    if (withoutIndexes !== name) return { message: malformed, meant, isSure: false };
    // A schema that takes any name takes a misspelt one too.
    const isUnnamed = declared?.accepts(name) && !declared.names.includes(stepsOfPath(name)[0] ?? name);
    const near = isUnnamed
      ? nearest(
          name,
          declared!.names.filter((other) => !listed.includes(other)),
        )
      : undefined;
    if (near === undefined) return undefined;
    return {
      message: `The schema of ${tool} does not name "${name}". Did you mean "${near}"?`,
      meant: near,
      isSure: false,
    };
  }
  const { meant, advice } = pathAdvice(withoutIndexes, pathsOf(declared));
  const message = parseFieldPath(name) ? `${tool} has no argument "${name}". ${advice}` : malformed;
  return { message, meant, isSure: true };
}

/** For a strict check. A binding that has `free` is told of its own already. */
export function unguardedArguments({ bindings }: Config, tools: KnownTools): Problem[] {
  return [...bindings.values()].flatMap((binding) => {
    const { tool, readOnly, free, sensitive, at } = binding;
    const declared = readOnly || free || at?.file === PRESETS ? undefined : tools.argumentsOf(tool);
    return declared ? unnamedArguments(binding, declared, [...sensitive.keys()]) : [];
  });
}

function unnamedArguments(
  { tool, free, written: { yaml, path } }: ConfiguredBinding,
  declared: DeclaredArguments,
  named: readonly string[],
): Problem[] {
  const outcome = free ? "a person is asked about each call that has it" : "any value from anywhere may go into it";
  return leavesOf(declared.root)
    .filter((leaf) => !named.some((name) => name === leaf.keys[0] || reaches(stepsOfPath(name), leaf)))
    .map(({ path: argument }) => ({
      ...yaml.problem(
        free ? [...path, "free"] : path,
        `${tool} has an argument "${argument}" that is neither sensitive nor free, so ${outcome}.`,
        { severity: "warning", part: "key" },
      ),
      // A binding in a module cannot be added to.
      ...(/\.ya?ml$/i.test(yaml.file) && { lacks: { what: "guard" as const, tool, argument } }),
    }));
}
