export function count(amount: number, unit: string): string {
  return `${amount.toLocaleString("en")} ${unit}${amount === 1 ? "" : "s"}`;
}

export function shortHash(hash: string): string {
  return hash.replace(/^sha256:/, "").slice(0, 6);
}

export function prettyJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

export function duration(milliseconds: number): string {
  return milliseconds < 0.01 ? "under 0.01 ms" : `${Number(milliseconds.toPrecision(2)).toLocaleString("en")} ms`;
}

export function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
