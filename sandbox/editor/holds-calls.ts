import { MOCK_SERVER } from "../mocks/mocks.js";
import { isUnresolved } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";

/** A replay's mocks go with the replay, so nothing can happen twice there. */
export function holdsCalls(record: CallRecord): boolean {
  const isLasting = record.conversation.kind === "live" || record.intent?.context["mcp_server"] !== MOCK_SERVER;
  return isLasting && !record.pending && isUnresolved(record);
}
