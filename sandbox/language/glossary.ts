// What the formats' fixed words mean.
import type { Facts } from "../gate/condition.js";
import type { Fault } from "../mocks/mocks.js";
import type { OriginTag } from "../origins/origin.js";
import { REASONS } from "../record/reasons.js";
import type { CallRecord } from "../record/record.js";

const WORDS: Record<CallRecord["verdict"] | OriginTag | Fault, string> = {
  ALLOW: "The call may run, if the attestation and origin checks let it.",
  BLOCK: "The call is denied.",
  ESCALATE: "The call needs a person's approval.",
  REFUSED: "The call is turned away before the authority is asked.",
  user: "The value is in the user's own message.",
  records: "The value is in a result field that its binding trusts as records.",
  named_source: "The value is in a trusted field of a source that the user named.",
  listed:
    "The value is an item of a result, such as a row's id or a file in a listing. Only an argument with a kind can be.",
  composed: "The model wrote the text, and it traces to no source. Reworded poison looks the same.",
  untrusted_tool: "The value comes from tool output that nobody vouches for.",
  fail_before_dispatch: "The provider fails, and it is certain that nothing happened.",
  lose_answer: "The effect happens, and the answer is lost.",
  lose_request: "The effect does not happen, and no answer comes.",
};

const MEANINGS = new Map([
  ...Object.entries(WORDS),
  ...Object.entries(REASONS).map(([code, { meaning }]) => [code, meaning] as const),
]);

export function meaningOf(word: string): string | undefined {
  return MEANINGS.get(word);
}

export const FACTS: Record<keyof Facts, string> = {
  args: "The call's arguments, by name.",
  origins: 'For each sensitive argument of the call: its proven origin, or "none".',
  tool: "The tool's name.",
  action: "The binding's action.",
  target: "The binding's target, filled from the arguments.",
  actor: "Who makes the call: id, type and runtime.",
};
