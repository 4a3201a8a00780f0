// Where the guarded values of one turn's calls came from.
import type { Origin, Sighting } from "../origins/origin.js";
import { type Leak, leakOf } from "./leak.js";
import type { CallRecord } from "./record.js";
import { type SourceText, sourceTextOf } from "./source-text.js";

const MOST_FLOW_CALLS = 50;

export interface FlowValue {
  argument: string;
  value: string;
  origin: Origin;
  seen: Pick<NonNullable<Sighting["seen"]>, "kind" | "source" | "field"> | null;
  from: Omit<SourceText, "text"> | null;
}

/** The latest calls of a turn, oldest first. */
export type Flow = { id: string; values: FlowValue[]; leak?: Leak }[];

/** `records` run from the start of the conversation to the end of the turn, since a source may be in an earlier turn. */
export function flowOf(records: readonly CallRecord[]): Flow {
  const last = records.at(-1);
  return records
    .filter(({ turnId, conversation }) => turnId === last?.turnId && conversation.id === last.conversation.id)
    .slice(-MOST_FLOW_CALLS)
    .map((record) => {
      const soFar = records.slice(0, records.indexOf(record) + 1);
      const leak = leakOf(soFar);
      return { id: record.id, values: valuesOf(record, soFar), ...(leak && { leak }) };
    });
}

function valuesOf({ originEvidence, originTags }: CallRecord, soFar: readonly CallRecord[]): FlowValue[] {
  const [evidence, tags] = [new Map(Object.entries(originEvidence)), new Map(Object.entries(originTags))];
  return [...new Set([...evidence.keys(), ...tags.keys()])].flatMap((argument) => {
    const given = evidence.get(argument);
    // A client's own host may send a tag with no evidence.
    const sightings: Sighting[] = given?.length ? given : [{ value: "", origin: tags.get(argument) ?? null }];
    return sightings.map((sighting) => {
      const { value, origin, seen } = sighting;
      const from = sourceTextOf(sighting, soFar);
      return {
        argument,
        value,
        origin,
        seen: seen ? { kind: seen.kind, source: seen.source, field: seen.field } : null,
        from: from && { callId: from.callId, target: from.target },
      };
    });
  });
}
