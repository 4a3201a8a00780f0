import type { CallRecord } from "../../../sandbox/gate/record.js";
import { Icon } from "../parts/icon.js";
import { CallActions } from "./call-actions.js";

/** The two ways out of an unknown outcome. */
export function OutcomeCard({ record, obstacle }: { record: CallRecord; obstacle: string | null }) {
  return (
    <section class="card" aria-label="Unknown outcome" data-testid="outcome-card" data-tone="warn">
      <header class="card-title">
        <Icon name="question" />
        <h2>{record.reconciliation === "unknown" ? "The provider could not say. Ask again?" : "Did it happen?"}</h2>
      </header>
      <p>Nothing is sent again by itself. Until you settle this, an identical call that writes is refused.</p>
      <p class="muted">
        <strong>Reconcile</strong> asks the provider what became of the call, without sending it.
      </p>
      <p class="muted">
        <strong>Release</strong> lifts the hold without finding out, so a retry could do it twice.
      </p>
      <CallActions
        callId={record.id}
        actions={[
          ["reconcile", "Reconcile"],
          ["release", "Release"],
        ]}
        obstacle={obstacle}
      />
    </section>
  );
}
