import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { CallRecord } from "../../../sandbox/record/record.js";
import type { CallRow } from "../../../sandbox/record/row.js";
import { Block, Fold } from "../detail/blocks.js";
import { VerdictBadge } from "../parts/badges.js";
import { count, shortHash } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { IconButton } from "../parts/icon-button.js";
import { Text } from "../parts/text.js";
import { useSend } from "../send.js";
import type { LoadedDetail, PanelModel } from "../state/panel-model.js";
import { DifferenceList, Sign } from "./difference-list.js";
import { differencesOf } from "./differences.js";

interface ComparisonProps {
  model: PanelModel;
  record: CallRecord;
  otherRow: CallRow;
  other: LoadedDetail;
  onClose: () => void;
}

/** The selected call against the one that is held for comparison, the earlier first. */
export function Comparison({ model, record, otherRow, other, onClose }: ComparisonProps) {
  const send = useSend();
  useLayoutEffect(() => send({ type: "load", id: otherRow.id }), [otherRow, send]);
  const picking = otherRow.id === record.id;
  const serialOf = (id: string) => model.rows.call(id)?.serial ?? 0;
  const isLater = serialOf(record.id) > serialOf(otherRow.id);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // A request for approval keeps its place at the top.
    if (typeof other === "object" && !record.pending) card.current?.scrollIntoView({ block: "nearest" });
  }, [typeof other, picking]);

  function close() {
    model.compareWith(null);
    onClose();
  }

  return (
    <section ref={card} class="card" aria-label="Comparison" data-testid="comparison" data-tone="plain">
      <header class="card-title">
        <Icon name="diff" />
        <h2>{picking ? "Compare with which call?" : "What differs"}</h2>
        <IconButton icon="close" label="Stop comparing" onClick={close} />
      </header>
      {picking && <p role="status">Select any other call in the list.</p>}
      {!picking && other === "missing" && <p>The record of the other call can no longer be read.</p>}
      {!picking && typeof other === "object" && (
        <>
          <Sides
            before={isLater ? other.record : record}
            after={isLater ? record : other.record}
            selectedId={record.id}
          />
          <button type="button" class="link" onClick={() => model.compareWith(record.id)}>
            Compare this call with another
          </button>
        </>
      )}
    </section>
  );
}

function Sides({ before, after, selectedId }: { before: CallRecord; after: CallRecord; selectedId: string }) {
  const { call, setting, routine } = useMemo(() => differencesOf(before, after), [before, after]);
  return (
    <>
      <div>
        {[before, after].map((side) => (
          <p class="compared-call">
            <Sign earlier={side === before} />
            <VerdictBadge call={side} /> <Text value={side.tool} limit={80} />{" "}
            <span class="call-hash">
              <Text value={side.intentHash === null ? "no intent" : shortHash(side.intentHash)} />
              {side.id === selectedId && " (this call)"}
            </span>
          </p>
        ))}
      </div>
      <div data-testid="call-differences">
        {call.length === 0 && <p>The tool, target and arguments are the same.</p>}
        <DifferenceList differences={call} />
      </div>
      {setting.length > 0 && (
        <Block title="Actor and context" value={null}>
          <DifferenceList differences={setting} />
        </Block>
      )}
      {routine.length > 0 && (
        <Fold title="Ids, times and keys" note={count(routine.length, "field")} value={null}>
          <p class="muted">These are new for each call, or follow from its arguments.</p>
          <DifferenceList differences={routine} />
        </Fold>
      )}
    </>
  );
}
