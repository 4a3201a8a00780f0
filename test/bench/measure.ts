// What the benchmarks share. Each prints a figure beside a baseline from the same run, and exits 1 past its bound.

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The median of each measurement. They take turns, so that a busy moment hits all alike. */
export async function inTurns(rounds, measurements) {
  const results = measurements.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  return results.map(median);
}

/** `bound` is a number, or the bound and the aim. */
export function report(what, value, bound, unit, detail) {
  const [most, aim] = [bound].flat();
  const limits = `at most ${most}${unit}${aim === undefined ? "" : `, aim ${aim}${unit}`}`;
  console.log(`${value <= most ? "ok  " : "MISS"} ${what}: ${value.toFixed(2)}${unit} (${limits}; ${detail})`);
  if (!(value <= most)) process.exitCode = 1;
}

export function reportRatio(what, milliseconds, baseline, bound) {
  const shown = (value) => `${value.toPrecision(3)} ms`;
  report(what, milliseconds / baseline, bound, "×", `${shown(milliseconds)} against ${shown(baseline)}`);
}
