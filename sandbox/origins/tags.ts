// From the origins of single values to one tag for each sensitive argument.
import { valuesAt } from "./argument-paths.js";
import type { Exposure } from "./exposure.js";
import { type OriginTag, type Sighting, weakest } from "./origin.js";
import type { OriginTracker, TracedCall, TracedValue } from "./tracker.js";

const MAX_SIGHTINGS_PER_ARGUMENT = 12;

export interface Origins {
  originTags: Record<string, OriginTag>;
  evidence: Record<string, Sighting[]>;
  exposure?: Exposure;
}

type Traced = Pick<TracedValue, "origin" | "sightings"> & { text?: string };

export function tagSensitive(call: TracedCall, tracker: OriginTracker): Origins {
  const originTags: Record<string, OriginTag> = {};
  const evidence: Record<string, Sighting[]> = {};
  for (const [name, { origins: allowed, kind, onlyRisky, values = [] }] of call.binding?.sensitive ?? []) {
    const given = valuesAt(call.arguments, name);
    const topLevel = call.values.get(name);
    if (given.length === 0 && !topLevel) continue;
    const isNested = given.length > (topLevel ? 1 : 0);
    const all: Traced[] = kind
      ? onlyRisky
        ? tracker.traceRisks(kind, given, call)
        : tracker.traceAs(kind, given, call)
      : isNested
        ? tracker.trace(given, call.tool)
        : (topLevel ?? []);
    if (onlyRisky && all.length === 0) continue;
    const isRefused = ({ origin }: Pick<Traced, "origin">): boolean => origin === null || !allowed.includes(origin);
    // With no kind, the words around a listed link are part of the value, and they are the model's own.
    const isListed = (value: Traced): boolean =>
      isRefused(value) &&
      (value.text === undefined || values.includes(value.text) || allowed.includes("composed")) &&
      value.sightings.filter(isRefused).every((one) => values.includes(one.value));
    const traced = all.filter((value) => !isListed(value));
    const listed = all.filter(isListed).flatMap(({ sightings }) => sightings.filter(isRefused).map(inBinding));
    // One tag stands for the whole list, so it must not hide an item that the binding would refuse.
    const refused = traced.filter(isRefused);
    const deciding = (refused.length > 0 ? refused : traced).map((value) => value.origin);
    const origin = deciding.length > 0 ? weakest(deciding) : listed.length > 0 ? "records" : "composed";
    if (origin) originTags[name] = origin;
    const decisive = (value: Traced): boolean => value.origin === origin;
    const ordered = [...traced.filter(decisive), ...traced.filter((value) => !decisive(value))];
    evidence[name] = [...ordered.flatMap((value) => value.sightings), ...listed].slice(0, MAX_SIGHTINGS_PER_ARGUMENT);
  }
  return { originTags, evidence };
}

/** The configuration is a record that its author keeps, wherever else the value was seen. */
function inBinding({ value, compared }: Sighting): Sighting {
  return { value, origin: "records", note: "in_binding", ...(compared && { compared }) };
}
