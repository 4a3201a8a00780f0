// What the formats' fixed words mean.
import type { ConversationFacts, Facts } from "../gate/condition.js";
import type { Fault } from "../mocks/mocks.js";
import type { Effect, Kind } from "../origins/kinds/kind.js";
import type { OriginTag } from "../origins/origin.js";
import { REASONS } from "../record/reasons.js";
import type { CallRecord } from "../record/record.js";

const WORDS: Record<CallRecord["verdict"] | OriginTag | Kind | Effect | Fault | "risky", string> = {
  ALLOW: "The call may run, if the attestation and origin checks let it.",
  BLOCK: "The call is denied.",
  ESCALATE: "The call needs a person's approval.",
  REFUSED: "The call is turned away before the authority is asked.",
  user: "The value is in the user's own message.",
  records: "The value is in a result field that its binding trusts as records.",
  named_source: "The value is in a trusted field of a source that the user named.",
  listed:
    "The value exists as an item of a result, such as a row's id or a file in a listing, and its argument has a kind.",
  composed: "The model wrote the text, and it traces to no source. Reworded poison looks the same.",
  untrusted_tool: "The value comes from tool output that nobody vouches for.",
  path: "A file or a folder, compared by where it lands, so that a.sh and ./src/../a.sh are the same.",
  url: "A link, read as a browser would, and judged by its host, its page and the data that it carries.",
  email: "A mail address, compared as a whole in any of its usual spellings.",
  phone: "A phone number, compared as a whole in any of its usual spellings.",
  id: "A name or a number that picks one thing, such as a row, an account or a branch.",
  command: "A shell command, judged by the hosts and paths in it, and by whether it reads, writes or destroys.",
  sql: "An SQL statement, judged by the values in it, and by whether it reads, writes or destroys.",
  code: "Source code or a file's content, judged by the real links and addresses in it: user.id is none.",
  patch: "A diff or a patch. The files that it changes are traced, and the links in the lines that it adds.",
  text: "Prose, judged by the links, addresses and numbers in it, and not by the words around them.",
  risky:
    "Only what reaches out, runs by itself or steers an agent is traced. An argument with none of that needs no origin.",
  read: "The command or statement only looks, as ls and SELECT do.",
  write: "The command or statement adds or changes something, as mkdir and INSERT do.",
  destroy: "The command or statement removes something, as rm and DROP do, or cannot be read well enough to tell.",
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
  conversation: "What the model has read: private and untrusted, with privateSource and untrustedSource.",
};

export const CONVERSATION_FACTS: Record<keyof ConversationFacts, string> = {
  private: "Whether the model has read the result of a private call.",
  untrusted: "Whether the model has read untrusted text.",
  privateSource: 'The tool that last gave private data, or "".',
  untrustedSource: 'The tool, resource or prompt that gave the untrusted text, or "".',
};

export const FUNCTIONS = {
  readsKeys:
    "readsKeys(args): whether a path, or a command that prints a file, names one that holds keys, such as .env.",
  sendsOut: "sendsOut(args): whether a command or a link posts something, or takes data to another host.",
};
