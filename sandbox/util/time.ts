// One call spells the same two instants seven times: now, and when its stamps and intent end.
let latest: [milliseconds: number, text: string][] = [];

export function isoTime(milliseconds: number): string {
  for (const [known, text] of latest) if (known === milliseconds) return text;
  const text = new Date(milliseconds).toISOString();
  latest = [[milliseconds, text], ...latest.slice(0, 2)];
  return text;
}
