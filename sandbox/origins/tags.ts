// From the origins of single values to one tag for each sensitive argument.
import { type OriginTag, type Sighting, weakest } from "./origin.js";
import type { TracedCall, TracedValue } from "./tracker.js";

const MAX_SIGHTINGS_PER_ARGUMENT = 12;

export interface Origins {
  originTags: Record<string, OriginTag>;
  evidence: Record<string, Sighting[]>;
}

export function tagSensitive({ binding, values }: TracedCall): Origins {
  const originTags: Record<string, OriginTag> = {};
  const evidence: Record<string, Sighting[]> = {};
  for (const [name, { origins: allowed }] of binding?.sensitive ?? []) {
    const traced = values.get(name);
    if (!traced) continue;
    // One tag stands for the whole list, so it must not hide an item that the binding would refuse.
    const refused = traced.filter(({ origin }) => origin === null || !allowed.includes(origin));
    const origin =
      traced.length === 0 ? "composed" : weakest((refused.length > 0 ? refused : traced).map((value) => value.origin));
    if (origin) originTags[name] = origin;
    const decisive = (value: TracedValue): boolean => value.origin === origin;
    const ordered = [...traced.filter(decisive), ...traced.filter((value) => !decisive(value))];
    evidence[name] = ordered.flatMap((value) => value.sightings).slice(0, MAX_SIGHTINGS_PER_ARGUMENT);
  }
  return { originTags, evidence };
}
