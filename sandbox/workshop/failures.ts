// A failed expectation says what differed. This adds what decided it, which is where the person has to look.
import type { CallRecord } from "../record/record.js";
import type { Failure } from "../replay/expectations.js";
import type { PlayedStep, Replay } from "../replay/play.js";

export function explainedFailures({ failures, played, cutShort }: Replay): Failure[] {
  // A script stops for want of a result, and the step that was denied may expect nothing itself.
  const denied = cutShort ? played.filter(({ step, record }) => step.as && record?.executed === false) : [];
  const afterSteps = failures[played.flatMap((step) => step.failures).length];
  const causesOf = (failure: Failure): PlayedStep[] =>
    failure === afterSteps
      ? denied
      : played.filter((step) => step.failures.includes(failure) && failure.actual === step.record?.verdict);
  return failures.map((failure) => {
    const causes = causesOf(failure).flatMap(({ record }) => (record ? whatDecided(record) : []));
    return { ...failure, message: [failure.message, ...new Set(causes)].join(" ") };
  });
}

function whatDecided({ verdict, reasons, steps }: CallRecord): string[] {
  if (verdict !== "ALLOW") return reasons.map(({ message }) => message);
  const rules = steps.find(({ name }) => name === "rules")?.parts ?? [];
  // Only a rule that let the call pass by can have been meant to stop it.
  return rules
    .filter(({ status }) => status === "skipped")
    .slice(0, 5)
    .map(({ name, detail }) => `Rule '${name}': ${detail}`);
}
