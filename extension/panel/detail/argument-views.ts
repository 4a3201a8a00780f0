import type { Origin, Sighting } from "../../../sandbox/origins/origin.js";
import type { CallRecord } from "../../../sandbox/record/record.js";
import type { Json } from "../../../sandbox/util/json.js";

export interface ArgumentView {
  name: string;
  value: Json;
  /** Null when the argument is not sensitive, so nobody asked where it came from. */
  trace: { origin: Origin; sightings: Sighting[] } | null;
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
  const rank = ({ name, trace }: ArgumentView): number =>
    consequential.includes(name) ? consequential.indexOf(name) : consequential.length + Number(trace === null);
  return Object.entries(given)
    .map(([name, value]): ArgumentView => {
      const trace = { origin: tags.get(name) ?? null, sightings: evidence.get(name) ?? [] };
      return { name, value, trace: tags.has(name) || evidence.has(name) ? trace : null };
    })
    .toSorted((a, b) => rank(a) - rank(b));
}
