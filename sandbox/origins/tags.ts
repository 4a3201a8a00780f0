// From the origins of single values to one tag for each sensitive argument.
import { valuesAt } from "./argument-paths.js";
import { type OriginTag, type Sighting, weakest } from "./origin.js";
import type { OriginTracker, TracedCall, TracedValue } from "./tracker.js";

const MAX_SIGHTINGS_PER_ARGUMENT = 12;

export interface Origins {
  originTags: Record<string, OriginTag>;
  evidence: Record<string, Sighting[]>;
}

type Traced = Pick<TracedValue, "origin" | "sightings">;

export function tagSensitive(call: TracedCall, tracker: OriginTracker): Origins {
  const originTags: Record<string, OriginTag> = {};
  const evidence: Record<string, Sighting[]> = {};
  for (const [name, { origins: allowed, kind, onlyRisky }] of call.binding?.sensitive ?? []) {
    const given = valuesAt(call.arguments, name);
    const topLevel = call.values.get(name);
    if (given.length === 0 && !topLevel) continue;
    const isNested = given.length > (topLevel ? 1 : 0);
    const traced: Traced[] = kind
      ? onlyRisky
        ? tracker.traceRisks(kind, given, call)
        : tracker.traceAs(kind, given, call)
      : isNested
        ? tracker.trace(given, call.tool)
        : (topLevel ?? []);
    if (onlyRisky && traced.length === 0) continue;
    // One tag stands for the whole list, so it must not hide an item that the binding would refuse.
    const refused = traced.filter(({ origin }) => origin === null || !allowed.includes(origin));
    const origin =
      traced.length === 0 ? "composed" : weakest((refused.length > 0 ? refused : traced).map((value) => value.origin));
    if (origin) originTags[name] = origin;
    const decisive = (value: Traced): boolean => value.origin === origin;
    const ordered = [...traced.filter(decisive), ...traced.filter((value) => !decisive(value))];
    evidence[name] = ordered.flatMap((value) => value.sightings).slice(0, MAX_SIGHTINGS_PER_ARGUMENT);
  }
  return { originTags, evidence };
}
