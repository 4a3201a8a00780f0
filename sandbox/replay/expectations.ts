// Compares what happened with what a scenario expects. An expectation never sets anything.
import type { Config } from "../config/config.js";
import { jcs } from "../intent/canonical.js";
import type { Effect } from "../mocks/mocks.js";
import type { CallRecord, Place } from "../record/record.js";
import type { Scenario, ScenarioStep } from "../scenario/scenario.js";
import { own } from "../util/json.js";
import type { Path } from "../yaml/yaml-file.js";

export interface Failure extends Place {
  message: string;
  expected: string;
  actual: string;
}

export function failure(scenario: Scenario, path: Path, subject: string, expected: string, actual: string): Failure {
  return {
    ...scenario.yaml.place(path),
    message: `${subject}: expected ${expected}, got ${actual}.`,
    expected,
    actual,
  };
}

export function checkCall(scenario: Scenario, step: ScenarioStep, record: CallRecord): Failure[] {
  const { verdict, reasons, origins, executed } =
    typeof step.expect === "string" ? { verdict: step.expect } : (step.expect ?? {});
  const failures: Failure[] = [];
  const compare = (path: Path, subject: string, expected: string, actual: string): void => {
    if (expected !== actual)
      failures.push(
        failure(scenario, [...step.path, "expect", ...path], `${record.tool} ${subject}`, expected, actual),
      );
  };

  if (verdict) compare(["verdict"], "verdict", verdict, record.verdict);
  if (executed !== undefined) compare(["executed"], "executed", String(executed), String(record.executed));
  const codes = [...new Set(record.reasons.map((reason) => reason.code))];
  if (reasons?.some((code) => !codes.includes(code)))
    compare(["reasons"], "reasons", reasons.join(", "), codes.join(", ") || "none");
  for (const [name, tag] of Object.entries(origins ?? {})) {
    compare(["origins", name], `origin of ${name}`, tag, own(record.originTags, name) ?? "none");
  }
  return failures.map((found) => withToolErrors(found, [record]));
}

export function checkEffects(scenario: Scenario, effects: readonly Effect[]): Failure[] {
  const expected = scenario.expect?.effects;
  if (!expected) return [];
  const asExpected = effects.map(({ tool, arguments: args }, index) => {
    const names = Object.keys(expected[index]?.arguments ?? {});
    return { tool, arguments: Object.fromEntries(names.map((name) => [name, own(args, name) ?? null])) };
  });
  const [wanted, actual] = [describeEffects(expected), describeEffects(asExpected)];
  return wanted === actual ? [] : [failure(scenario, ["expect", "effects"], "effects", wanted, actual)];
}

/** No scenario expects an error that would have ended the module's own process. */
export async function checkModules({ runningModules }: Config): Promise<Failure[]> {
  const problems = await Promise.all(runningModules.map((module) => module.takeUncaught()));
  return problems
    .flat()
    .map(({ file, line, column, message }) => ({ file, line, column, message, expected: "no error", actual: message }));
}

/** What a tool threw is the likeliest reason for a failure, and a test shows no call record. */
export function withToolErrors(found: Failure, calls: Iterable<CallRecord>): Failure {
  const errors = [...calls].flatMap(({ tool, steps }) =>
    steps
      .filter(({ name, status }) => name === "dispatch" && status === "failed")
      .map(({ detail }) => `${tool}: ${detail}`),
  );
  return { ...found, message: [found.message, ...new Set(errors)].join(" ") };
}

function describeEffects(effects: readonly Partial<Effect>[]): string {
  return (
    effects
      .map(({ tool, arguments: args = {} }) => (Object.keys(args).length > 0 ? `${tool} ${jcs(args)}` : tool))
      .join(", ") || "none"
  );
}
