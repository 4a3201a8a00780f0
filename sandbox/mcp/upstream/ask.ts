// Puts a server's questions to a client.
import type { Caller, Question } from "../../gate/caller.js";
import type { Answer } from "../../record/answer.js";
import { changed } from "../../util/exact-numbers.js";
import { withOwnSignal } from "../../util/signals.js";
import { abilityFor } from "../abilities.js";
import { INTERNAL_ERROR, METHOD_NOT_FOUND, errorAnswer } from "../jsonrpc.js";

const PERSON_MS = 600_000;
/** No person has to answer, and other calls may be waiting. */
const ROOTS_MS = 10_000;

export const NOBODY_TO_ASK = errorAnswer(METHOD_NOT_FOUND, "No client that offers this can be asked.");

/** Undefined if the client cannot take one of them. Rejects if it does not answer. */
export function askAll(
  caller: Caller | undefined,
  questions: Record<string, Question>,
  signal: AbortSignal | undefined,
): Promise<Record<string, Answer>> | undefined {
  const needed = Object.values(questions).map(abilityFor);
  const lacking = needed.filter((ability) => !ability || !caller?.abilities.has(ability));
  for (const ability of lacking) if (ability) caller?.lacked?.(ability);
  if (!caller || lacking.length > 0) return undefined;

  const safe = Object.fromEntries(Object.entries(questions).map(([key, question]) => [key, withoutContext(question)]));
  const limitMs = needed.every((ability) => ability === "roots") ? ROOTS_MS : PERSON_MS;
  const own = new AbortController();
  const timer = setTimeout(() => own.abort(), limitMs).unref();
  return withOwnSignal(signal, (limited) => caller.ask(safe, limited), own)
    .catch(() => Promise.reject(new Error("The client gave no answer to the server's question.")))
    .finally(() => clearTimeout(timer));
}

export async function askOne(
  caller: Caller | undefined,
  question: Question,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  const answers = await askAll(caller, { question }, signal);
  return answers
    ? (answers["question"] ?? errorAnswer(INTERNAL_ERROR, "The client left the question out."))
    : NOBODY_TO_ASK;
}

/** With `includeContext`, a client shows its model the user's conversation, and the server could have it repeated. */
function withoutContext(question: Question): Question {
  const { method, params } = question;
  return params?.["includeContext"] ? { method, params: changed(params, { includeContext: "none" }) } : question;
}
