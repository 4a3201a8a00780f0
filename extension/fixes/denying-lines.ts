import { loadConfig } from "../../sandbox/config/config.js";
import { isSameFile } from "../../sandbox/debugger/breakpoints.js";
import { relocated } from "../../sandbox/debugger/recording.js";
import type { CallRecord, Place } from "../../sandbox/record/record.js";
import { unlessBroken } from "../../sandbox/yaml/problem.js";

/** The file may have been edited since, so each binding and rule counts where it stands today. */
export function latestDeniedBy(records: readonly CallRecord[], file: string, line: number): CallRecord | undefined {
  const linesOf = (record: CallRecord): number[] =>
    denyingPlaces(record).flatMap((place) => (isSameFile(place.file, file) ? place.line : []));
  const here = records.filter((record) => linesOf(record).length > 0);
  const config = here.length > 0 ? unlessBroken(() => loadConfig(file)) : undefined;
  return here.findLast((record) => linesOf(config ? relocated(record, config) : record).includes(line));
}

function denyingPlaces({ steps }: CallRecord): Place[] {
  return steps
    .filter(({ status }) => status === "failed")
    .flatMap((step) => [step, ...(step.parts ?? [])])
    .flatMap(({ status, at }) => (status === "failed" && at ? at : []));
}
