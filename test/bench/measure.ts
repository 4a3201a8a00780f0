// What the benchmarks share. Each prints a ratio against a baseline from the same run, and exits 1 past its bound.
export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export function report(what, value, bound, unit, detail) {
  const holds = value <= bound;
  console.log(`${holds ? "ok  " : "MISS"} ${what}: ${value.toFixed(2)}${unit} (at most ${bound}${unit}; ${detail})`);
  if (!holds) process.exitCode = 1;
}
