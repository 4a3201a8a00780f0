import type { Tally } from "./tally.js";

export type Outcome = { kind: string; unavailable: string } | { kind: string; endedWell: boolean; tally?: Tally };

interface Circumstances {
  ci: boolean;
  /** Under --grep, it is enough that one kind has a matching test. */
  filtered: boolean;
}

/** One kind's outcome, from those of its processes. One that left no counts did not end well. */
export function combine(kind: string, parts: { endedWell: boolean; tally?: Tally }[]): Outcome {
  const sum = (count: Exclude<keyof Tally, "failed">) =>
    parts.reduce((total, { tally }) => total + (tally?.[count] ?? 0), 0);
  const failed = parts.flatMap(({ tally }) => tally?.failed ?? []);
  return {
    kind,
    endedWell: parts.every(({ endedWell, tally }) => endedWell && tally),
    tally: { passes: sum("passes"), failures: sum("failures"), pending: sum("pending"), failed },
  };
}

const RULE = "!".repeat(80);

/** The closing lines of a run. Whatever went wrong outside a test counts as one failure. */
export function summarize(outcomes: Outcome[], { ci, filtered }: Circumstances): { text: string; ok: boolean } {
  const lines: string[] = [];
  const total: Tally = { passes: 0, failures: 0, pending: 0 };
  const fail = (why: string) => {
    lines.push(`FAILED: ${why}`);
    total.failures += 1;
  };

  for (const outcome of outcomes) {
    if ("unavailable" in outcome) {
      lines.push(RULE, `!! SKIPPED: the ${outcome.kind} tests did not run.`, `!! ${outcome.unavailable}`, RULE);
      if (ci) fail(`under CI=true the ${outcome.kind} tests must run.`);
      continue;
    }
    const { kind, endedWell, tally } = outcome;
    if (!tally || (!endedWell && tally.failures === 0)) fail(`the ${kind} tests did not run to their end.`);
    else if (!filtered && tally.passes + tally.failures === 0) fail(`no ${kind} test ran.`);
    for (const test of tally?.failed ?? []) lines.push(`FAILED: ${test}`);
    total.passes += tally?.passes ?? 0;
    total.failures += tally?.failures ?? 0;
    total.pending += tally?.pending ?? 0;
  }
  if (total.passes + total.failures === 0) fail("no test ran.");

  lines.push(
    `${total.passes} passed, ${total.failures} failed${total.pending > 0 ? `, ${total.pending} skipped` : ""}`,
  );
  return { text: lines.join("\n"), ok: total.failures === 0 };
}
