import type { CallRow } from "../../../sandbox/record/row.ts";

export function sampleRow(id: string, changes: Partial<CallRow> = {}): CallRow {
  return {
    id,
    conversation: { id: "c1", kind: "live", label: "client" },
    at: "2026-01-01T00:00:00.000Z",
    pending: false,
    tool: "send_sms",
    turnId: "t1",
    intentHash: "sha256:b27581",
    verdict: "ALLOW",
    executed: true,
    enforced: true,
    mode: "enforce",
    locksOff: [],
    approval: null,
    reconciliation: null,
    retryOf: null,
    auditError: null,
    turnTitle: "Text me the Summary.",
    origins: [["to", "records"]],
    searchText: "sms:555-0100",
    ...changes,
  };
}
