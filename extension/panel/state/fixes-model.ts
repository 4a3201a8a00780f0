import type { Offer, OfferedFix, ToPanel } from "../messages.js";

/** The fixes that are open for one call, from asking for them to sending the call again. */
export interface OpenFixes {
  callId: string;
  /** Null while they are being priced. */
  offer: Offer | null;
  taken?: { fix: OfferedFix; state: "applying" | "applied" | "sending" };
  problem?: string;
}

export function fixesAfter(open: OpenFixes, message: ToPanel): OpenFixes {
  const { callId, offer, taken } = open;
  if (message.type === "fixes" && message.id === callId && !taken)
    return "problem" in message.offer ? { callId, offer: null, ...message.offer } : { callId, offer: message.offer };
  if (message.type === "fixApplied" && message.fixId === taken?.fix.id)
    return message.problem === null
      ? { callId, offer, taken: { ...taken, state: "applied" } }
      : { callId, offer, problem: message.problem };
  if (message.type === "resent" && message.id === callId && taken?.state === "sending")
    return { callId, offer, taken: { ...taken, state: "applied" }, problem: message.problem ?? undefined };
  return open;
}
