// The words for calls whose gate runs inside the user's own server, out of the editor's reach.
import type { CallRecord } from "../../../sandbox/record/record.js";

/** What to do in place of the panel's buttons. Undefined for any other call. */
export function serverObstacleOf({ conversation, executed }: CallRecord): string | undefined {
  if (conversation.server === undefined) return undefined;
  const lead = "The gate runs inside this server, so the panel cannot";
  if (executed === null)
    return `${lead} release the call. Run gatehouse audit release with the log that the server named on stderr, or restart the server.`;
  return `${lead} answer. The client is asking its user in a form.`;
}
