// What a conversation had read at a call, in the debugger's words.
import { mayLeak } from "../record/leak.js";
import type { CallRecord } from "../record/record.js";

const UNKNOWN = {
  forgotten: "not known, since an earlier part of the conversation is forgotten",
  unproven: "not known, since the host gave no proof of what was read",
};

/** The two reads and, for a call that they hold, the way out. None if the configuration does not ask what was read. */
export function exposureLines(record: CallRecord): { name: string; value: string }[] {
  if (!record.exposure) return [];
  const { private: read, untrusted, unknown } = record.exposure;
  const absent = unknown ? UNKNOWN[unknown] : "none so far";
  const text =
    untrusted && `${[untrusted.source, untrusted.field].filter(Boolean).join(" › ")}: "${untrusted.excerpt}"`;
  return [
    { name: "private data", value: read?.source ?? absent },
    { name: "untrusted text", value: text ?? absent },
    ...(mayLeak(record) ? [{ name: "way out", value: [record.tool, record.target].filter(Boolean).join(" to ") }] : []),
  ];
}

/** The same, short enough for a frame of the stack. */
export function leakInShort({ exposure, tool }: CallRecord): string {
  return `${exposure?.private?.source ?? "?"} + ${exposure?.untrusted?.source ?? "?"} → ${tool}`;
}
