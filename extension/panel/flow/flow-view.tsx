import { useLayoutEffect, useRef } from "preact/hooks";
import type { FlowValue } from "../../../sandbox/record/flow.js";
import type { Leak } from "../../../sandbox/record/leak.js";
import type { CallRow } from "../../../sandbox/record/row.js";
import { TurnTitle } from "../list/turn-line.js";
import { Badge, OriginBadge, OutcomeBadge, VerdictBadge } from "../parts/badges.js";
import { VERDICTS } from "../parts/call-looks.js";
import { count } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { LEAK_PARTS, UNKNOWN_READS } from "../parts/leak-looks.js";
import { originLook } from "../parts/origin-looks.js";
import { LongList } from "../parts/show-more.js";
import { Text } from "../parts/text.js";
import { useSend } from "../send.js";
import type { PanelModel } from "../state/panel-model.js";

const LEAK_READS = ["private", "untrusted"] as const;

type Show = (id: string) => void;

const SOURCE_ICONS: Record<NonNullable<FlowValue["seen"]>["kind"], string> = {
  user: "account",
  tool: "tools",
  resource: "file",
  prompt: "comment",
  description: "book",
};

/** A turn as a picture: for each call, its guarded values and where they were seen. */
export function FlowView({ model, turn, loaded }: { model: PanelModel } & NonNullable<PanelModel["flow"]>) {
  const send = useSend();
  const asked = useRef<string>(undefined);
  // A turn that grows is asked for again, but only once the last answer is in.
  useLayoutEffect(() => {
    const id = turn.calls.at(-1)?.row.id;
    if (id === undefined || id === asked.current || loaded?.id !== asked.current) return;
    asked.current = id;
    send({ type: "loadFlow", id });
  });

  const flow = loaded?.flow;
  const total = turn.calls.findLastIndex(({ row }) => row.id === loaded?.id) + 1;
  return (
    <article class="flow" data-testid="turn-flow" aria-busy={!loaded}>
      <h2>
        <TurnTitle title={turn.title} />
      </h2>
      {flow === null && <p class="muted">A record of this conversation can no longer be read.</p>}
      {flow && flow.length < total && (
        <p class="muted">
          The last {flow.length} of {count(total, "call")}.
        </p>
      )}
      <p class="flow-columns" aria-hidden="true">
        <span>Sources</span> <span>Values</span> <span>Calls</span>
      </p>
      <ol>
        {flow?.map(({ id, ...drawn }) => {
          const row = model.rows.call(id)?.row;
          return row && <FlowCall key={id} row={row} {...drawn} show={(wanted) => model.show(wanted)} />;
        })}
      </ol>
      <p class="muted">
        A solid line carries a trusted value, and a dashed line any other.
        {flow?.some(({ leak }) => leak) &&
          " A dotted line is something that the model has read, and may have reworded."}
      </p>
    </article>
  );
}

function FlowCall({ row, values, leak, show }: { row: CallRow; values: FlowValue[]; leak?: Leak; show: Show }) {
  const strands = [
    ...(leak ? LEAK_READS.map((part) => <LeakStrand key={part} leak={leak} part={part} show={show} />) : []),
    ...values.map((value, index) => <Strand key={index} value={value} show={show} />),
  ];
  return (
    <li class="flow-call" data-testid="flow-call" data-tool={row.tool}>
      <div>
        {strands.length === 0 && <p class="flow-nothing">No guarded values</p>}
        <LongList class="flow-values" unit="value" items={strands}>
          {(strand) => strand}
        </LongList>
      </div>
      <button
        type="button"
        class="flow-node flow-end"
        data-tone={row.enforced ? VERDICTS[row.verdict].tone : "plain"}
        onClick={() => show(row.id)}
      >
        <strong>
          <Text value={row.tool} limit={80} />
        </strong>{" "}
        <VerdictBadge call={row} /> <OutcomeBadge call={row} />
        {leak && <Badge kind="caution" look={LEAK_PARTS.out} />}
      </button>
    </li>
  );
}

function Strand({ value: { argument, value, origin, seen, from }, show }: { value: FlowValue; show: Show }) {
  const otherwise =
    origin === "composed" ? "Written by the model" : origin === null ? "Seen nowhere" : "No evidence was sent";
  return (
    <div class="strand" data-tone={originLook(origin).tone}>
      <SourceNode seen={seen} from={from} otherwise={otherwise} show={show} />
      <span class="flow-line" role="img" aria-label="gave" />
      <div class="flow-node flow-value">
        <strong>
          <Text value={argument} limit={40} />
        </strong>{" "}
        <OriginBadge origin={origin} />{" "}
        <span class="flow-small">
          <Text value={value} limit={48} />
        </span>
      </div>
      <span class="flow-line" role="img" aria-label="sent to" />
    </div>
  );
}

function LeakStrand({ leak, part, show }: { leak: Leak; part: (typeof LEAK_READS)[number]; show: Show }) {
  const read = leak[part];
  return (
    <div class="strand leak-strand" data-tone={LEAK_PARTS[part].tone}>
      <SourceNode
        seen={read ? { field: "", ...read } : null}
        from={read?.from ?? null}
        otherwise={UNKNOWN_READS[leak.unknown ?? "unproven"]}
        show={show}
      />
      <span class="flow-line" role="img" aria-label="gave" />
      <div class="flow-node flow-value">
        <Badge kind="caution" look={LEAK_PARTS[part]} />{" "}
        {part === "untrusted" && leak.untrusted && (
          <span class="flow-small">
            <Text value={leak.untrusted.excerpt} limit={160} />
          </span>
        )}
      </div>
      <span class="flow-line" role="img" aria-label="read before" />
    </div>
  );
}

interface SourceNodeProps extends Pick<FlowValue, "seen" | "from"> {
  /** What is said where there is no source. */
  otherwise: string;
  show: Show;
}

function SourceNode({ seen, from, otherwise, show }: SourceNodeProps) {
  const source = seen ? (
    <>
      <span>
        <Icon name={SOURCE_ICONS[seen.kind]} />{" "}
        <Text value={seen.kind === "user" ? "The user's message" : seen.source} limit={60} />
        {seen.field !== "" && " › "}
        <Text value={seen.field} limit={60} />
      </span>{" "}
      {from?.target && from.target !== seen.source && (
        <span class="flow-small">
          <Text value={from.target} limit={60} />
        </span>
      )}
    </>
  ) : (
    <span class="muted">{otherwise}</span>
  );
  return from ? (
    <button type="button" class="flow-node" onClick={() => show(from.callId)}>
      {source}
    </button>
  ) : (
    <div class="flow-node">{source}</div>
  );
}
