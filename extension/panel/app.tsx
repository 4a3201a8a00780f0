import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { DetailPane } from "./detail/detail-pane.js";
import { keepFocus } from "./keep-focus.js";
import { CallList } from "./list/call-list.js";
import { FilterBar } from "./list/filter-bar.js";
import { ControlsBar } from "./live/controls-bar.js";
import { ModeBar } from "./live/mode-bar.js";
import { LogBar } from "./log-bar.js";
import { asksForApproval, isUnresolved } from "./parts/call-looks.js";
import { count } from "./parts/format.js";
import { ReviewBar } from "./review-bar.js";
import type { PanelModel } from "./state/panel-model.js";
import { StatusBanner } from "./status-banner.js";
import { StepBar, stepByKey } from "./step-bar.js";
import { NoVerdictChanges, VerdictChanges } from "./verdict-changes.js";
import { Welcome } from "./welcome.js";

export function App({ model }: { model: PanelModel }) {
  const [, setRevision] = useState(0);
  useLayoutEffect(() => model.subscribe(() => setRevision((revision) => revision + 1)), [model]);
  useLayoutEffect(() => keepFocus(document.body), []);
  // On the document, since a step may remove the element that had the focus.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => stepByKey(event, model);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [model]);

  return (
    <main class="panel" aria-label="Calls">
      <StatusBanner status={model.status} />
      {model.log.review ? (
        <ReviewBar review={model.log.review} problem={model.log.problem} />
      ) : (
        <LogBar log={model.log} />
      )}
      {model.log.source === "workspace" && (
        <>
          <ModeBar status={model.status} />
          <ControlsBar controls={model.controls} />
        </>
      )}
      <VerdictChanges model={model} />
      {model.rows.total > 0 ? (
        <Calls model={model} />
      ) : (
        model.connected && model.log.source === "workspace" && <Welcome />
      )}
      <NoVerdictChanges rejudging={model.rejudging} />
      <WaitingBar model={model} />
      {model.rows.total > 0 && <StepBar model={model} />}
    </main>
  );
}

function Calls({ model }: { model: PanelModel }) {
  const list = useRef<HTMLDivElement>(null);
  const pane = useRef<HTMLElement>(null);
  const { rows, selectedRow } = model;

  return (
    <div
      class="calls"
      data-has-selection={selectedRow !== undefined || model.flow !== null}
      data-asking={selectedRow && (asksForApproval(selectedRow) || isUnresolved(selectedRow))}
    >
      <div class="list-pane">
        <FilterBar
          filter={rows.filter}
          tools={rows.tools}
          matching={rows.matching}
          total={rows.total}
          onChange={(filter) => model.setFilter(filter)}
        />
        {rows.matching > 0 && <CallList model={model} scroller={list} onEnterDetail={() => pane.current?.focus()} />}
      </div>
      <DetailPane pane={pane} model={model} onLeave={() => list.current?.focus()} />
    </div>
  );
}

/** At the foot, where its coming and going moves no button. */
function WaitingBar({ model }: { model: PanelModel }) {
  const waiting = model.waitingElsewhere;
  const [next] = waiting;
  if (next === undefined) return null;
  return (
    <p class="foot-bar" data-tone="warn">
      <span role="status">{count(waiting.length, "other call")} waiting for you</span>
      <button type="button" class="link" onClick={() => model.show(next)}>
        Show
      </button>
    </p>
  );
}
