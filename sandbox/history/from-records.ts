import type { Interceptor, Tagging } from "../host/interceptor.js";
import { outcomeOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";

/** Shows a host a conversation's records as it would have seen them, and gives the tags that it works out for each. Nothing runs. */
export function replayInto(host: Interceptor, records: readonly CallRecord[]): (Tagging | undefined)[] {
  let heard: string | null = null;
  return records.map((record) => {
    if (record.userSaid !== null && record.userSaid !== heard) host.beginTurn((heard = record.userSaid));
    const tagging = host.tag(record.tool, record.arguments);
    tagging?.settle(outcomeOf(record));
    return tagging;
  });
}

export function byConversation(records: Iterable<CallRecord>): CallRecord[][] {
  const groups = new Map<string, CallRecord[]>();
  for (const record of records) {
    const group = groups.get(record.conversation.id) ?? [];
    groups.set(record.conversation.id, group);
    group.push(record);
  }
  return [...groups.values()];
}
