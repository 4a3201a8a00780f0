// Sends a past call again, with other arguments, as a new call with a decision of its own. It gets a conversation that
// goes on from the events before it, so typing a value into the editor does not make it the user's.
import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.js";
import type { ConversationEvent } from "../conversation/events.js";
import type { CallRequest } from "../gate/request.js";
import type { Interceptor } from "../host/interceptor.js";
import { holdsConcealed } from "../record/concealed.js";
import { outcomeOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import { type PlayOptions, replyOf } from "../replay/play.js";
import { ReplayGate } from "../replay/replay-gate.js";
import type { LiveGate } from "../runtime/live-gate.js";
import { type Scenario, stepsOf } from "../scenario/scenario.js";
import { type Json, type JsonObject, own } from "../util/json.js";
import type { Past } from "./past.js";

interface ReplaySetting {
  scenario: Scenario;
  config: Config;
  unresolved: readonly CallRecord[];
  approved?: readonly CallRecord[];
}

export async function resendLive(
  past: Past,
  edited: JsonObject,
  live: LiveGate,
  signal?: AbortSignal,
): Promise<CallRecord> {
  const { before, after, args } = splitAtCall(past, edited);
  await live.readyFor(past.records.at(-1)!.tool);
  // The call is made now, so all that the user has said by now counts.
  const host = live.newHost([...before, ...after.filter((event) => event.type === "said")]);
  // What a client's own host saw is not on record, so here Gatehouse stands in for it.
  return send(past, args, host, "stand-in", (request) => live.gate.call({ ...request, signal }));
}

/**
 * The same for a replay's call, against fresh mocks. Where its step gives a result, that stands in again.
 * `unresolved` are other conversations' calls that may have reached a real tool, and `approved` those that were denied
 * and that a person has since approved for one retry.
 */
export async function resendInReplay(
  past: Past,
  edited: JsonObject,
  { scenario, config, unresolved, approved = [] }: ReplaySetting,
  options: PlayOptions,
): Promise<CallRecord> {
  const { before, args } = splitAtCall(past, edited);
  const { tool, stampedBy } = past.records.at(-1)!;
  const sameTool = stepsOf(scenario).filter(({ call }) => call === tool);
  const step = sameTool[past.records.filter((record) => record.tool === tool).length - 1] ?? sameTool.at(-1);

  const replayGate = new ReplayGate(scenario, config, options);
  const { gate, host, clock } = replayGate;
  options.onGate?.(gate);
  // Ids of its own, or a provider would take two resends for one by their idempotency key.
  clock.moveTo(["resend", host.conversation.id], 0);
  for (const event of before) replayGate.take(event);
  for (const record of [...past.records, ...unresolved]) gate.restore(record);
  for (const record of approved) gate.restoreApproval(record);
  try {
    return await send(past, args, host, stampedBy, (request) =>
      replayGate.callDirectly(request, { reply: step && replyOf(step), byHand: true }),
    );
  } finally {
    await replayGate.close();
  }
}

async function send(
  { records, events }: Past,
  args: JsonObject,
  host: Interceptor,
  stampedBy: CallRecord["stampedBy"],
  call: (request: CallRequest) => Promise<CallRecord>,
): Promise<CallRecord> {
  const { id, tool, conversation, intent } = records.at(-1)!;
  const userSaid = events.slice(0, indexOfCall(events, id)).findLast((event) => event.type === "said")?.text;
  const transport = intent?.context["mcp_transport"];
  host.beginTurn(userSaid);
  const { meta, callId, settle } = host.stamp(tool, args, { stampedBy });
  const record = await call({
    params: { name: tool, arguments: args, _meta: meta },
    conversation: { ...conversation, id: host.conversation.id, resends: conversation.resends ?? id },
    callId,
    eventsTo: host.conversation.eventsTo,
    transport: typeof transport === "string" ? transport : undefined,
    retryOf: id,
    userSaid,
    stampedBy,
  });
  settle(outcomeOf(record));
  return record;
}

function splitAtCall({ records, events, exact, lacksCalls }: Past, edited: JsonObject) {
  const record = records.at(-1)!;
  const index = indexOfCall(events, record.id);
  const called = events[index];
  const sent = exact &&
    called?.type === "called" &&
    called.arguments && { ...called.arguments, ...called.tampering?.args };
  const before: ConversationEvent[] = [...events.slice(0, index), { type: "resumed" }];
  // A value that is not in what is left may have been in what is gone.
  if (lacksCalls) before.unshift({ type: "forgot" });
  return {
    before,
    after: events.slice(index),
    args: unconcealed(edited, record.arguments, sent || undefined) as JsonObject,
  };
}

function indexOfCall(events: Past["events"], id: string): number {
  return events.findIndex((event) => event.type === "called" && event.id === id);
}

/** The person edits what was shown. Where they left a concealed value alone, the real one goes out. */
function unconcealed(edited: Json, shown: Json | undefined, real: Json | undefined): Json {
  if (!holdsConcealed(edited)) return edited;
  if (real !== undefined && isDeepStrictEqual(edited, shown)) return real;
  if (typeof edited !== "object" || edited === null || holdsConcealed(Object.keys(edited))) {
    throw new Error(
      real === undefined
        ? "A [secret …] label stands for a value that Gatehouse does not have here. Type the value in its place."
        : "A text with a [secret …] label can be sent again only as it was. Leave it unchanged, or type the value in place of the label.",
    );
  }
  const members = Object.entries(edited).map(
    ([key, member]) => [key, unconcealed(member, memberOf(shown, key), memberOf(real, key))] as const,
  );
  return Array.isArray(edited) ? members.map(([, member]) => member) : Object.fromEntries(members);
}

function memberOf(holder: Json | undefined, key: string): Json | undefined {
  return typeof holder === "object" && holder !== null ? own(holder as JsonObject, key) : undefined;
}
