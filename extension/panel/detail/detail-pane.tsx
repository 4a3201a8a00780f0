import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { CallTools } from "../actions/call-tools.js";
import { FlowView } from "../flow/flow-view.js";
import { Acceptance } from "../live/acceptance.js";
import { Badge } from "../parts/badges.js";
import { UNVERIFIED, asksForApproval } from "../parts/call-looks.js";
import { IconButton } from "../parts/icon-button.js";
import { useSend } from "../send.js";
import type { PanelModel } from "../state/panel-model.js";
import { CallDetailView } from "./call-detail.js";
import { RetryLinks } from "./retry-links.js";
import { SelectionBar } from "./selection-bar.js";
import { SourcesContext } from "./sources-context.js";

interface DetailPaneProps {
  pane: RefObject<HTMLElement | null>;
  model: PanelModel;
  onLeave: () => void;
}

export function DetailPane({ pane, model, onLeave }: DetailPaneProps) {
  const { selectedRow: row, detail, refusal, flow } = model;
  const send = useSend();
  // A row that is replaced is a new object, so its record is asked for again.
  useLayoutEffect(() => {
    if (row) send({ type: "load", id: row.id });
  }, [row, send]);
  const loadingSources = [...model.sources].flatMap(([argument, sources]) => (sources === "loading" ? [argument] : []));
  useLayoutEffect(() => {
    if (row) for (const argument of loadingSources) send({ type: "loadSources", id: row.id, argument });
  }, [row?.id, JSON.stringify(loadingSources), send]);
  // What came of an answer is at the top, and the buttons may have been far below it.
  useLayoutEffect(
    () => pane.current?.scrollTo({ top: 0 }),
    [pane, flow, row?.id, row?.reconciliation, row && asksForApproval(row)],
  );

  return (
    <section
      ref={pane}
      class="detail-pane"
      aria-label={flow ? "Flow of the turn" : "Selected call"}
      aria-busy={row !== undefined && detail === "loading"}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && onLeave()}
    >
      {flow && <FlowView key={flow.turn.serial} model={model} {...flow} />}
      {row && !asksForApproval(row) && <SelectionBar model={model} row={row} />}
      {row?.unverified && (
        <p class="banner" data-testid="unverified" data-tone="bad">
          <span>
            <Badge kind="caution" look={UNVERIFIED} /> {UNVERIFIED.meaning}
          </span>
        </p>
      )}
      {!row && !flow && <p class="hint">Select a call to see why it ended as it did.</p>}
      {row && detail === "missing" && <p class="hint">The record of this call can no longer be read.</p>}
      {row && typeof detail === "object" && (
        <SourcesContext
          value={{
            open: model.sources,
            setOpen: (argument, open) => model.setSourceOpen(argument, open),
            showCall: (id) => model.show(id),
          }}
        >
          <CallDetailView
            key={row.id}
            detail={detail}
            refusal={refusal}
            acceptance={<Acceptance detail={detail} controls={model.controls} />}
            besideAnswer={
              <IconButton
                icon="lightbulb"
                label="Fix the configuration instead"
                onClick={() => model.setFixes({ callId: row.id, offer: null })}
              />
            }
            check={{
              name: model.markedCheck?.name ?? null,
              revealCount: model.checkRevealCount,
              onChange: (name) => model.markCheck(name),
            }}
          >
            <RetryLinks model={model} row={row} />
            <CallTools model={model} detail={detail} />
          </CallDetailView>
        </SourcesContext>
      )}
    </section>
  );
}
