// The client whose call it is, as the server behind the gate may reach it.
import type { Answer } from "../record/answer.js";
import type { JsonObject } from "../util/json.js";

/** What a client has said that it can do, as far as the gate passes it on. */
export type Ability = "roots" | "sampling" | "samplingWithTools" | "forms" | "links" | "apps";

/** A request to a client: for its roots, its model, or its person. */
export interface Question {
  method: string;
  params?: JsonObject;
}

export interface Caller {
  /** The same object for all the requests of one client. */
  client: object;
  abilities: ReadonlySet<Ability>;
  isStateless: boolean;
  /** The least severe log messages that it wants. Undefined: none. */
  logLevel: string | undefined;
  /** Answers that it sent before it was asked. */
  inputResponses?: JsonObject;
  /** The answers come under their questions' keys, and some may be missing. Rejects if none will come. */
  ask(questions: Record<string, Question>, signal: AbortSignal): Promise<Record<string, Answer>>;
  notify(method: string, params: JsonObject): void;
  /** Notes a question that it could not be asked. */
  lacked?(ability: Ability): void;
}
