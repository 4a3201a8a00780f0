import type { CallRecord } from "../../../sandbox/record/record.js";
import { Icon } from "../parts/icon.js";
import { CallActions } from "./call-actions.js";

/** The ways out of an unknown outcome. */
export function OutcomeCard({ record, obstacle }: { record: CallRecord; obstacle: string | null }) {
  const canAsk = !record.cannotReconcile;
  const wasAsked = canAsk && record.reconciliation === "unknown";
  return (
    <section class="card" aria-label="Unknown outcome" data-testid="outcome-card" data-tone="warn">
      <header class="card-title">
        <Icon name="question" />
        <h2>{wasAsked ? "The provider could not say. Ask again?" : "Did it happen?"}</h2>
      </header>
      <p>Nothing is sent again by itself. Until you settle this, an identical call that writes is refused.</p>
      <p class="muted">
        {canAsk ? (
          <>
            <strong>Reconcile</strong> asks the provider what became of the call, without sending it.
          </>
        ) : (
          "This tool has no way to say what became of a call. Look in the system behind it."
        )}
      </p>
      <p class="muted">
        <strong>Release</strong> lifts the hold without finding out, so a retry could do it twice.
      </p>
      <CallActions
        callId={record.id}
        actions={
          canAsk
            ? [
                ["reconcile", "Reconcile"],
                ["release", "Release"],
              ]
            : [["release", "Release"]]
        }
        obstacle={obstacle}
      />
    </section>
  );
}
