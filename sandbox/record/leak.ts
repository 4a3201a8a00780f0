// The two reads behind a call that was held for `private_data`, each with the call that made it.
import { digestArguments } from "../intent/canonical.js";
import type { Exposure } from "../origins/exposure.js";
import { isJsonObject } from "../util/json.js";
import type { CallRecord } from "./record.js";
import type { SourceText } from "./source-text.js";

type Read = NonNullable<Exposure["private"]>;
type Found<Part> = NonNullable<Part> & { from: Omit<SourceText, "text"> | null };

export interface Leak extends Pick<Exposure, "unknown"> {
  private?: Found<Exposure["private"]>;
  untrusted?: Found<Exposure["untrusted"]>;
}

/** It goes by the check, since an approval takes the reasons away. */
export function mayLeak({ steps }: Pick<CallRecord, "steps">): boolean {
  return steps.some(({ name, status }) => name === "privacy" && status === "failed");
}

/** Of the last record. */
export function leakOf(records: readonly CallRecord[]): Leak | undefined {
  const last = records.at(-1);
  if (!last || !mayLeak(last)) return undefined;
  const { private: read, untrusted, unknown } = last.exposure ?? {};
  const earlier = records.slice(0, -1).filter(({ executed }) => executed !== false);
  return {
    unknown,
    // One command can read a key and send it.
    private: read && { ...read, from: callOf(read, earlier) ?? callOf(read, [last]) },
    untrusted: untrusted && { ...untrusted, from: callOf(untrusted, earlier) },
  };
}

function callOf({ kind, source, argumentsDigest }: Read, records: readonly CallRecord[]): Found<Read>["from"] {
  const record = records.findLast(
    ({ tool, arguments: args }) =>
      kind === "tool" &&
      tool === source &&
      (argumentsDigest === undefined || (isJsonObject(args) && digestArguments(args) === argumentsDigest)),
  );
  return record ? { callId: record.id, target: record.target } : null;
}
