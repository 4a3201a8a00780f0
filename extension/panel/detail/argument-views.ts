import type { Origin, Sighting } from "../../../sandbox/origins/origin.js";
import type { CallRecord } from "../../../sandbox/record/record.js";
import type { Json } from "../../../sandbox/util/json.js";

export interface Trace {
  origin: Origin;
  sightings: Sighting[];
}

export interface ArgumentView {
  name: string;
  value: Json;
  /** Null when the argument is not sensitive, so nobody asked where it came from. */
  trace: Trace | null;
  /** The sensitive paths inside it, such as `edits[].newText`. */
  inside: { name: string; trace: Trace }[];
}

/** Consequential arguments come first, in the binding's order, then other sensitive ones. Null when the call's arguments are not an object. */
export function argumentViewsOf(
  record: Pick<CallRecord, "arguments" | "consequential" | "originTags" | "originEvidence">,
): ArgumentView[] | null {
  const given = record.arguments;
  if (typeof given !== "object" || given === null || Array.isArray(given)) return null;
  // Maps, so that an argument named `toString` finds nothing inherited.
  const tags = new Map(Object.entries(record.originTags));
  const evidence = new Map(Object.entries(record.originEvidence));
  const { consequential } = record;
  const traceOf = (name: string): Trace => ({ origin: tags.get(name) ?? null, sightings: evidence.get(name) ?? [] });
  const traced = new Set([...evidence.keys(), ...tags.keys()]);
  const nested = [...traced].filter((name) => !Object.hasOwn(given, name));
  // A path that starts with * is in no one argument, and is shown once, under the first that has parts.
  const firstWithParts = Object.keys(given).find((name) => typeof given[name] === "object");
  const holderOf = (path: string): string | undefined => {
    const start = /^(?:\$\.)?([^.[]+)/.exec(path)?.[1];
    return start === "*" ? firstWithParts : start;
  };
  const rank = ({ name, trace, inside }: ArgumentView): number =>
    consequential.includes(name)
      ? consequential.indexOf(name)
      : consequential.length + Number(trace === null && inside.length === 0);
  return Object.entries(given)
    .map(([name, value]): ArgumentView => ({
      name,
      value,
      trace: traced.has(name) ? traceOf(name) : null,
      inside: nested.filter((path) => holderOf(path) === name).map((path) => ({ name: path, trace: traceOf(path) })),
    }))
    .toSorted((a, b) => rank(a) - rank(b));
}
