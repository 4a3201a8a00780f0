// Recorded calls as a timeline. Nothing is judged or run again.
import type { Config } from "../config/config.js";
import { configOf } from "../history/config-of.js";
import type { CallRecord, Place, Check } from "../record/record.js";
import { type StopPoint, closingPoints, decidingPoints } from "./stop-points.js";

/** It starts in the last call: at what went wrong there, if anything did. */
export function recordingOf(
  records: readonly CallRecord[],
  named: Config | undefined,
): { points: StopPoint[]; start: StopPoint } {
  const config = named && configOf(records.at(-1)!.conversation, named);
  const calls = records
    .map((record) => (config ? relocated(record, config) : record))
    .map((record) => [...decidingPoints(record), ...closingPoints(record)]);
  const last = calls.at(-1)!;
  const troubled = last.filter(({ trouble }) => trouble);
  // An agent's call waits for nobody, so that it had no approval says less than why it needed one.
  return { points: calls.flat(), start: troubled.at(records.at(-1)!.dispatchedBy ? 0 : -1) ?? last[0]! };
}

/** The file may have been edited since, so each binding and rule is looked up where it stands today. */
export function relocated(record: CallRecord, config: Config): CallRecord {
  const binding = config.bindings.get(record.tool);
  const moved = new Map<string, Place>();
  const move = (from: Place | undefined, to: Place | undefined): void => {
    if (from && to && !moved.has(keyOf(from))) moved.set(keyOf(from), to);
  };
  for (const { name, status, at, parts = [] } of record.steps) {
    if (name === "hash") move(at, binding?.at);
    if (name === "attestation" && status !== "skipped") move(at, binding?.channelAt);
    if (name === "privacy") move(at, binding?.publicAt);
    for (const part of parts)
      move(
        part.at,
        name === "rules" ? config.rules.find(({ id }) => id === part.name)?.at : binding?.sensitive.get(part.name)?.at,
      );
  }
  const today = <Placed extends Pick<Check, "at">>(placed: Placed): Placed =>
    placed.at ? { ...placed, at: moved.get(keyOf(placed.at)) ?? placed.at } : placed;
  return { ...record, steps: record.steps.map((step) => today({ ...step, parts: step.parts?.map(today) })) };
}

function keyOf({ file, line, column }: Place): string {
  return `${line}:${column}:${file}`;
}
