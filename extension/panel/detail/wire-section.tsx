import { useMemo } from "preact/hooks";
import type { CallRecord } from "../../../sandbox/record/record.js";
import { Block, Code, Fold } from "./blocks.js";

export function WireSection({ record }: { record: CallRecord }) {
  const { id, meta, answer } = record.wire;
  const request = useMemo(
    () => ({
      id,
      method: "tools/call",
      params: { name: record.tool, arguments: record.arguments, _meta: meta ?? undefined },
    }),
    [record, id, meta],
  );
  return (
    <Fold title="Wire" value={{ request, answer }}>
      <p class="muted">The request is put together from the record, with its MACs cut short.</p>
      <Block title="Request" value={request}>
        <Code value={request} />
      </Block>
      <Block title="Answer" value={answer}>
        {answer ? <Code value={answer} /> : <p class="muted">{record.pending ? "None yet." : "None was recorded."}</p>}
      </Block>
    </Fold>
  );
}
