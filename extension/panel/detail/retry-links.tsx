import type { CallRow } from "../../../sandbox/record/row.js";
import { outcomeOf } from "../parts/call-looks.js";
import { shortHash } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { LongList } from "../parts/show-more.js";
import { Text } from "../parts/text.js";
import type { PanelModel } from "../state/panel-model.js";

/** From a retry back to the denial that it answers, and from a denial on to its retries. */
export function RetryLinks({ model, row }: { model: PanelModel; row: CallRow }) {
  const denied = row.retryOf === null ? undefined : model.rows.call(row.retryOf)?.row;
  const links = [
    ...(denied
      ? [{ to: denied, icon: "arrow-left", label: row.conversation.resends ? "Resent from" : "Retry of" }]
      : []),
    ...model.rows
      .retriesOf(row.id)
      .map((to) => ({ to, icon: "arrow-right", label: to.conversation.resends ? "Resent as" : "Retried as" })),
  ];
  return (
    <>
      {row.retryOf !== null && !denied && <p class="muted">This is a retry of a call that is not in this history.</p>}
      <LongList class="retry-links" unit="link" items={links}>
        {({ to, icon, label }) => (
          <button type="button" class="link" onClick={() => model.show(to.id)}>
            <Icon name={icon} /> {label} <Text value={to.intentHash === null ? to.tool : shortHash(to.intentHash)} /> (
            {to.verdict}, {outcomeOf(to).label})
          </button>
        )}
      </LongList>
    </>
  );
}
