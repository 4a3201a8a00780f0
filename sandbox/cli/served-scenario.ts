// The scenario of `serve --scenario`. Its world is served, and a real model takes the place of its steps.
import { type Scenario, loadScenario, stepsOf } from "../scenario/scenario.js";
import { selectScenarios } from "../scenario/select.js";
import { InputError } from "../yaml/problem.js";

export function scenarioToServe(wanted: string): Scenario {
  const [file, ...others] = selectScenarios([wanted], process.cwd());
  if (others.length > 0) throw new InputError(`--scenario takes one scenario, and ${wanted} holds several.`);
  return loadScenario(file!);
}

/** What the person who runs it has to know. */
export function notesOn(scenario: Scenario, userSaid: string | undefined): string[] {
  const isScripted = stepsOf(scenario).some((step) =>
    [step.result, step.reply, step.read, step.redefine, step.fault, step.tamper].some((given) => given !== undefined),
  );
  return [
    `Serving the world of "${scenario.title}".${userSaid === undefined ? "" : ` Tell your agent: ${userSaid}`}`,
    ...(isScripted
      ? [
          "Its steps' own results, readings, faults, tampering and changed definitions are not served. Each tool answers for itself.",
        ]
      : []),
  ];
}
