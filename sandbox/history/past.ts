import type { Config } from "../config/config.js";
import type { ConversationEvent } from "../conversation/events.js";
import type { ConversationStore } from "../conversation/store.js";
import type { CallRecord } from "../record/record.js";
import { eventsFromRecords } from "./from-records.js";

/** A conversation that has taken place: the records that a person sees, and the events behind them. */
export interface Past {
  records: readonly CallRecord[];
  events: readonly ConversationEvent[];
  /** False if the events had to be worked out from the records, which conceal secrets and leave things out. */
  exact: boolean;
  /** The events miss earlier calls, as when they were worked out from what Clear History has left. */
  lacksCalls?: boolean;
}

/** The last record names the conversation. `cutOff`: it had earlier records than these. */
export function pastOf(
  records: readonly CallRecord[],
  store: ConversationStore | undefined,
  config: Pick<Config, "secrets"> | undefined,
  { cutOff = false } = {},
): Past {
  const { id, conversation, stampedBy } = records.at(-1)!;
  const events = store?.read(conversation.id, () => config?.secrets);
  if (events?.some((event) => event.type === "called" && event.id === id)) return { records, events, exact: true };
  // Records miss too much of an agent's conversation to trace from: messages with no call, and the order of results.
  const hostWasOurs = !conversation.agent && (conversation.kind === "replay" || stampedBy === "stand-in");
  const lacksOriginal = records[0]?.conversation.resends !== undefined;
  // A call's id ends in its number within the conversation.
  const lacksCalls = cutOff || Number(/#(\d+)$/.exec(id)?.[1]) > records.length;
  const complete = hostWasOurs && !lacksCalls && !lacksOriginal;
  return { records, events: eventsFromRecords(records, complete), exact: false, lacksCalls };
}
