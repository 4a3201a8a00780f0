import { randomUUID } from "node:crypto";
import type { Config } from "../config/config.js";
import type { Gate } from "../gate/gate.js";
import type { Interceptor } from "../host/interceptor.js";
import type { CallRecord } from "../record/record.js";
import { type PlayOptions, replyOf } from "../replay/play.js";
import { ReplayGate } from "../replay/replay-gate.js";
import { stepsOf, type Scenario } from "../scenario/scenario.js";
import type { JsonObject } from "../util/json.js";
import { replayInto } from "./from-records.js";

/**
 * Sends the last of a conversation's records again, with other arguments, as a new call with a decision of its own. The
 * host is a fresh one that has seen what came before it, so typing a value into the editor does not make it the user's.
 */
export function resend(
  records: readonly CallRecord[],
  args: JsonObject,
  to: { host: Interceptor; gate: Gate; conversationId?: string },
): Promise<CallRecord> {
  const { id, tool, userSaid, stampedBy, conversation, intent } = records.at(-1)!;
  const transport = intent?.context["mcp_transport"];
  replayInto(to.host, records.slice(0, -1));
  to.host.beginTurn(userSaid ?? undefined);
  return to.gate.call({
    params: { name: tool, arguments: args, _meta: to.host.stamp(tool, args).meta },
    conversation: { ...conversation, id: to.conversationId ?? randomUUID(), resends: conversation.resends ?? id },
    transport: typeof transport === "string" ? transport : undefined,
    retryOf: id,
    userSaid,
    // What a client's own host saw is not on record, so here Gatehouse stands in for it.
    stampedBy: conversation.kind === "live" ? "stand-in" : stampedBy,
  });
}

/** The same for a replay's call, against fresh mocks. Where its step gives a result, that stands in again. */
export async function resendInReplay(
  scenario: Scenario,
  config: Config,
  records: readonly CallRecord[],
  args: JsonObject,
  options: PlayOptions,
): Promise<CallRecord> {
  const replayGate = new ReplayGate(scenario, config, options);
  options.onGate?.(replayGate.gate);
  const steps = stepsOf(scenario);
  const sameTool = steps.filter(({ call }) => call === records.at(-1)?.tool);
  const step = sameTool[records.filter(({ tool }) => tool === records.at(-1)?.tool).length - 1] ?? sameTool.at(-1);
  for (const { redefine, accept } of steps.slice(0, step ? steps.indexOf(step) : 0)) {
    if (redefine) replayGate.host.saw("description", redefine.tool, replayGate.tools.redefine(redefine) ?? null);
    if (accept !== undefined) replayGate.tools.accept(accept);
  }
  replayGate.scripted({ reply: step && replyOf(step) });
  try {
    return await resend(records, args, {
      host: replayGate.host,
      gate: replayGate.gate,
      conversationId: options.conversationId,
    });
  } finally {
    await replayGate.close();
  }
}
