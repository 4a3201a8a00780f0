import type { DebugProtocol } from "@vscode/debugprotocol";

/** The part of a response that says why its request failed. */
export function failureOf(cause: string): Pick<DebugProtocol.ErrorResponse, "success" | "message" | "body"> {
  // As a variable, since a client would take braces in the format itself for placeholders.
  return { success: false, message: cause, body: { error: { id: 1, format: "{cause}", variables: { cause } } } };
}
