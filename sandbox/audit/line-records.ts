import * as z from "zod";
import { type CallRecord, callRecordSchema } from "../record/record.js";
import { isJsonObject } from "../util/json.js";
import { isShort, unpackFirst, unpackLast } from "./short-lines.js";

const utf8 = new TextDecoder();

/** Where a line stands in its file, in bytes. */
export const spanSchema = z.object({ offset: z.number(), length: z.number() });
export type Span = z.infer<typeof spanSchema>;

/** Where a record stands: its line, the first line that a short last one needs, and the log's part if it has several. */
export const extentSchema = spanSchema.extend({ first: spanSchema.optional(), part: z.number().optional() });
export type Extent = z.infer<typeof extentSchema>;

/** Gives the full call record of each line of one file, taken in order. */
export class LineRecords {
  readonly #firsts = new Map<string, { record: CallRecord; span: Span }>();

  take(entry: Record<string, unknown> | undefined, span: Span): { record: CallRecord; extent: Extent } | undefined {
    const stored = entry?.["record"];
    const isFirst = isShort(stored) && stored["pending"] === true;
    const first = isShort(stored) && !isFirst ? this.#firsts.get(stored["id"] as string) : undefined;
    const full = !isShort(stored) ? stored : isFirst ? unpackFirst(stored) : unpackLast(stored, first?.record);
    if (!callRecordSchema.safeParse(full).success) return undefined;
    // As it was written: the schema's copy would lack an argument named __proto__ among the origins.
    const record = full as CallRecord;
    if (isFirst) this.#firsts.set(record.id, { record, span });
    else this.#firsts.delete(record.id);
    return { record, extent: first ? { ...span, first: first.span } : span };
  }
}

/** About how many bytes the record takes once it is unpacked. */
export function weightOf({ length, first }: Extent): number {
  return length + (first ? 3 * first.length : 0);
}

export function parseLine(bytes: Buffer): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(utf8.decode(bytes));
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
