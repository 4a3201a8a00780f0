import { randomUUID } from "node:crypto";
import type { Config } from "../../config/config.js";
import { stepsOf, type Scenario } from "../../config/scenario.js";
import type { Gate } from "../../gate/gate.js";
import type { CallRecord } from "../../gate/record.js";
import type { Interceptor } from "../../host/interceptor.js";
import type { JsonObject } from "../../intent/json.js";
import { type PlayOptions, replyOf } from "../play.js";
import { Stage } from "../stage.js";
import { recall } from "./recall.js";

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
  recall(to.host, records.slice(0, -1));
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
export async function resendOnStage(
  scenario: Scenario,
  config: Config,
  records: readonly CallRecord[],
  args: JsonObject,
  options: PlayOptions,
): Promise<CallRecord> {
  const stage = new Stage(scenario, config, options);
  options.onGate?.(stage.gate);
  const steps = stepsOf(scenario);
  const sameTool = steps.filter(({ call }) => call === records.at(-1)?.tool);
  const step = sameTool[records.filter(({ tool }) => tool === records.at(-1)?.tool).length - 1] ?? sameTool.at(-1);
  for (const { redefine, accept } of steps.slice(0, step ? steps.indexOf(step) : 0)) {
    if (redefine) stage.host.saw("description", redefine.tool, stage.props.redefine(redefine) ?? null);
    if (accept !== undefined) stage.props.accept(accept);
  }
  stage.cue({ reply: step && replyOf(step) });
  try {
    return await resend(records, args, { host: stage.host, gate: stage.gate, conversationId: options.conversationId });
  } finally {
    await stage.close();
  }
}
