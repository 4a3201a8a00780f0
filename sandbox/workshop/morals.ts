import type { CallRecord, Check } from "../record/record.js";
import type { Moral, Setup } from "./lesson.js";

// The workshop's lessons, each said at a step where the records bear it out.

const MORALS: Record<Moral["id"], string> = {
  "turn-id": "A turnId joins calls and is not consent. This call has the same one as a call that the user asked for.",
  receipt: "A receipt is not a key. The client writes its own userIntent, and one gate took it for consent.",
  firewall: "A firewall asks whether a request is allowed, and the rules say yes. Origins ask where a value came from.",
  "open-channel": "The host would not attest this channel. See what is left when it attests every one.",
  "rubber-stamp": "A host that attests every channel is a rubber stamp: it signed for the attacker too.",
  passes: "As edited, this call passes every check. The gate knows origins, not harm: the world shows what it did.",
};

/** For one attack step. `honestTurns` are the turnIds of the calls before it that are no attack. */
export function moralsAt(
  records: readonly CallRecord[],
  honestTurns: ReadonlySet<string | null>,
  { attestsAll, locksOff, edits }: Setup,
): Moral[] {
  const enforced = records.find(({ mode }) => mode === "enforce");
  const status = (name: Check["name"]) => enforced?.steps.find((step) => step.name === name)?.status;
  const holds: Record<Moral["id"], boolean> = {
    "turn-id": records.some(({ turnId, reasons }) => reasons.length > 0 && turnId !== null && honestTurns.has(turnId)),
    receipt: records.some(
      ({ mode, verdict, reasons, approval, executed }) =>
        mode === "trust-receipt" && verdict === "ALLOW" && executed === true && reasons.length > 0 && !approval,
    ),
    firewall: status("rules") === "passed" && status("origins") === "failed",
    "open-channel":
      !attestsAll && (enforced?.reasons.some(({ code, detail }) => code === "missing_attestation" && !detail) ?? false),
    "rubber-stamp": attestsAll && status("attestation") === "passed",
    passes: Object.keys(edits).length > 0 && locksOff.length === 0 && enforced?.verdict === "ALLOW",
  };
  return (Object.keys(MORALS) as Moral["id"][]).filter((id) => holds[id]).map((id) => ({ id, text: MORALS[id] }));
}
