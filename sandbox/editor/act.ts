import type { Gate } from "../gate/gate.js";
import { GATE_IS_GONE } from "./gone-gate.js";
import type { Params } from "./protocol.js";

/** Does what a person asked for. Gives null, or why it cannot be done. */
export async function act(
  gate: Gate | undefined,
  { callId, conversation, action }: Params<"act">,
): Promise<string | null> {
  if (!gate) {
    return conversation.kind === "replay"
      ? GATE_IS_GONE
      : "No gate is running, because no configuration is in force. Fix the configuration first.";
  }
  if (action === "approve" || action === "reject") {
    return gate.answer(callId, action === "approve")
      ? null
      : "This request can no longer be answered: it has expired, was answered already, or is from before a restart. The call has to be made again.";
  }
  const done = action === "reconcile" ? await gate.reconcile(callId) : gate.release(callId);
  return done ? null : "The gate no longer holds this call: it was reconciled or released already.";
}
