// Environment variables as the system sees them. Windows takes `Path` and `PATH` for one name.

/** Null, or undefined, unsets a variable. */
export type Variables = Record<string, string | null | undefined>;

/**
 * Later layers win, and each name is left in one spelling. Of two, Node would pass on the one that sorts first,
 * and cross-spawn would look for the program in the one that comes last.
 */
export function layered(layers: readonly Variables[], platform = process.platform): Record<string, string> {
  const latest = new Map(
    layers.flatMap((layer) => Object.entries(layer)).map((variable) => [keyOf(variable[0], platform), variable]),
  );
  return Object.fromEntries(
    [...latest.values()].flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : [])),
  );
}

/** On Windows `process.env` ignores letter case by itself, but a copy of it does not. */
export function valueIn(variables: Variables, name: string, platform = process.platform): string | undefined {
  return (
    Object.entries(variables).findLast(([key]) => keyOf(key, platform) === keyOf(name, platform))?.[1] ?? undefined
  );
}

function keyOf(name: string, platform: NodeJS.Platform): string {
  return platform === "win32" ? name.toUpperCase() : name;
}
