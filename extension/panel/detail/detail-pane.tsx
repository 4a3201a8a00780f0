import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { CallRow } from "../../../sandbox/gate/row.js";
import { useSend } from "../send.js";
import type { LoadedDetail } from "../state/panel-model.js";
import { CallDetailView } from "./call-detail.js";

interface DetailPaneProps {
  pane: RefObject<HTMLElement | null>;
  row: CallRow | undefined;
  detail: LoadedDetail;
  onLeave: () => void;
}

export function DetailPane({ pane, row, detail, onLeave }: DetailPaneProps) {
  const send = useSend();
  // A row that is replaced is a new object, so its record is asked for again.
  useLayoutEffect(() => {
    if (row) send({ type: "load", id: row.id });
  }, [row, send]);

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
      {row && typeof detail === "object" && <CallDetailView key={row.id} detail={detail} />}
    </section>
  );
}
