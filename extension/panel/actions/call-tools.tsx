import { useRef } from "preact/hooks";
import { Fixes, isFixable } from "../fixes/fixes.js";
import type { CallDetail } from "../messages.js";
import { CopyButton } from "../parts/copy-button.js";
import { WordedButton } from "../parts/icon-button.js";
import { useSend } from "../send.js";
import type { PanelModel } from "../state/panel-model.js";
import { argumentsText } from "./arguments-text.js";
import { Comparison } from "./comparison.js";
import { ResendEditor } from "./resend-editor.js";

/** The row of things to do with a recorded call, and whatever they have opened. */
export function CallTools({ model, detail }: { model: PanelModel; detail: CallDetail }) {
  const send = useSend();
  const { record } = detail;
  const { id, retryOf } = record;
  const { rows, drafts, compared, fixes } = model;
  const draft = drafts.of(id);
  const comparedRow = compared && rows.call(compared.id)?.row;
  const row = useRef<HTMLDivElement>(null);
  const editor = useRef<HTMLTextAreaElement>(null);

  function edit() {
    if (!draft) drafts.write(id, argumentsText(record.arguments));
    // Only a click takes the focus: a draft that comes back with its call must not take the list's keys.
    requestAnimationFrame(() => {
      editor.current?.form?.scrollIntoView({ block: "nearest" });
      editor.current?.focus();
    });
  }

  function compare() {
    const counterpart = retryOf !== null && rows.call(retryOf) ? retryOf : rows.retriesOf(id).at(-1)?.id;
    model.compareWith(comparedRow ? null : (counterpart ?? id));
  }

  return (
    <>
      <div ref={row} class="call-tools" role="group" aria-label="Actions" tabIndex={-1}>
        {isFixable(detail) && (
          <WordedButton
            icon="lightbulb"
            words="Suggest fixes"
            expanded={fixes !== null}
            onClick={() => model.setFixes(fixes ? null : { callId: id, offer: null })}
          />
        )}
        <WordedButton icon="debug-alt" words="Debug" onClick={() => send({ type: "debug", id })} />
        {!record.dispatchedBy && !record.conversation.server && (
          <WordedButton icon="edit" words="Edit and resend" expanded={draft !== undefined} onClick={edit} />
        )}
        <WordedButton icon="diff" words="Compare" expanded={Boolean(comparedRow)} onClick={compare} />
        <WordedButton icon="save" words="Save turn as scenario" onClick={() => send({ type: "saveTurn", id })} />
        <CopyButton what="the whole record" value={record} worded />
      </div>
      {fixes && <Fixes detail={detail} open={fixes} onChange={(open) => model.setFixes(open)} />}
      {draft && (
        <ResendEditor
          detail={detail}
          draft={draft}
          drafts={drafts}
          editor={editor}
          isFixed={fixes?.taken !== undefined}
          onClose={() => row.current?.focus()}
        />
      )}
      {comparedRow && (
        <Comparison
          model={model}
          record={record}
          otherRow={comparedRow}
          other={compared.detail}
          onClose={() => row.current?.focus()}
        />
      )}
    </>
  );
}
