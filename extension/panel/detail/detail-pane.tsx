import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { asksForApproval } from "../parts/call-looks.js";
import { useSend } from "../send.js";
import type { PanelModel } from "../state/panel-model.js";
import { CallDetailView } from "./call-detail.js";
import { RetryLinks } from "./retry-links.js";

interface DetailPaneProps {
  pane: RefObject<HTMLElement | null>;
  model: PanelModel;
  onLeave: () => void;
}

export function DetailPane({ pane, model, onLeave }: DetailPaneProps) {
  const { selectedRow: row, detail, refusal } = model;
  const send = useSend();
  // A row that is replaced is a new object, so its record is asked for again.
  useLayoutEffect(() => {
    if (row) send({ type: "load", id: row.id });
  }, [row, send]);
  // What came of an answer is at the top, and the buttons may have been far below it.
  useLayoutEffect(
    () => pane.current?.scrollTo({ top: 0 }),
    [pane, row?.id, row?.reconciliation, row && asksForApproval(row)],
  );

  return (
    <section
      ref={pane}
      class="detail-pane"
      aria-label="Selected call"
      aria-busy={row !== undefined && detail === "loading"}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && onLeave()}
    >
      {!row && <p class="hint">Select a call to see why it ended as it did.</p>}
      {row && detail === "missing" && <p class="hint">The record of this call can no longer be read.</p>}
      {row && typeof detail === "object" && (
        <CallDetailView key={row.id} detail={detail} refusal={refusal} links={<RetryLinks model={model} row={row} />} />
      )}
    </section>
  );
}
