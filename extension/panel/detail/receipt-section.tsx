import type { CallRecord } from "../../../sandbox/record/record.js";
import { Fact, Fold } from "./blocks.js";

export function ReceiptSection({ record: { receipt, usedAiInvocationForAuthz } }: { record: CallRecord }) {
  return (
    <Fold title="Receipt" note={usedAiInvocationForAuthz ? "unsafe: used to decide" : "audit only"} value={receipt}>
      <p class="muted">
        {receipt ? "What the client says about this call. " : "The call came with no receipt. "}
        {usedAiInvocationForAuthz
          ? "Anyone can write a receipt, and this gate decided on it."
          : "Anyone can write a receipt, so it is logged and never decided on."}
      </p>
      {receipt && (
        <dl class="facts">
          <Fact name="Turn id" value={receipt.turnId} />
          <Fact name={receipt.redacted ? "User intent (redacted)" : "User intent"} value={receipt.userIntent} />
          <Fact name="Reason" value={receipt.invocationReason} />
          <Fact name="Model" value={receipt.model} />
        </dl>
      )}
    </Fold>
  );
}
