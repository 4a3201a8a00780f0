import { distance } from "fastest-levenshtein";

/** The name that a misspelt one most likely stands for, if any is close. */
export function nearest(given: string, names: Iterable<string>): string | undefined {
  const fold = (name: string): string => name.slice(0, 100).toLowerCase().replace(/[_-]/g, "");
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(given.length / 3)) + 1;
  for (const name of names) {
    const apart = distance(fold(given), fold(name));
    if (apart < bestDistance && apart < name.length) [best, bestDistance] = [name, apart];
  }
  return best;
}

/** The end of a message about an unknown name: the likely one, or else the choices. */
export function suggest(given: string, names: readonly string[]): string {
  const meant = nearest(given, names);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  if (names.length === 0) return "There are none.";
  return `Use one of: ${names.slice(0, 20).join(", ")}${names.length > 20 ? ", …" : "."}`;
}
