import type { RefObject } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { CallDetail } from "../messages.js";
import { FormProblem } from "../parts/form-problem.js";
import { useSend } from "../send.js";
import type { Draft, Drafts } from "../state/drafts.js";
import { readArguments } from "./arguments-text.js";

interface ResendEditorProps {
  detail: CallDetail;
  draft: Draft;
  drafts: Drafts;
  editor: RefObject<HTMLTextAreaElement | null>;
  /** A fix for this call has just gone into the workspace's configuration. */
  isFixed: boolean;
  onClose: () => void;
}

export function ResendEditor({
  detail: { record, readOnly },
  draft,
  drafts,
  editor,
  isFixed,
  onClose,
}: ResendEditorProps) {
  const send = useSend();
  const problemId = useId();
  const reading = useMemo(() => readArguments(draft.text), [draft.text]);
  const problem = readOnly ?? ("problem" in reading ? reading.problem : draft.problem);
  const args = "arguments" in reading && !readOnly && !draft.sending ? reading.arguments : null;

  // Not a submit event, which a sandboxed frame may never fire.
  function resend() {
    if (!args) return;
    drafts.markSending(record.id);
    send({ type: "resend", id: record.id, arguments: args, ...(isFixed && { underOwn: true }) });
  }

  function cancel() {
    drafts.discard(record.id);
    onClose();
  }

  return (
    <form class="card" aria-label="Edit and resend" data-testid="resend-editor" data-tone="plain">
      <textarea
        ref={editor}
        class="arguments-editor"
        aria-label="Arguments as JSON"
        aria-invalid={"problem" in reading}
        aria-describedby={problemId}
        spellcheck={false}
        readOnly={draft.sending}
        value={draft.text}
        onInput={(event) => drafts.write(record.id, event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && resend()}
      />
      <FormProblem id={problemId} problem={problem} />
      <p class="muted">
        {record.conversation.kind === "live" ? (
          <strong>This is a live call: if the gate allows it, the tool runs.</strong>
        ) : (
          <>
            Mocks start fresh. <strong>A module's or server's tool really runs</strong> if the gate allows it, unless
            the scenario's step gives its result.
          </>
        )}{" "}
        What you type here does not count as the user's words.
        {record.reasons.some(({ detail }) => detail === "unreadable") &&
          " The first call could not be read in full, so these are only an excerpt of its arguments."}
      </p>
      <div class="card-actions">
        <button type="button" class="button" aria-disabled={!args} onClick={resend}>
          {draft.sending ? "Sending…" : "Send"}
        </button>
        <button type="button" class="button secondary" onClick={cancel}>
          {draft.sending ? "Close" : "Cancel"}
        </button>
      </div>
    </form>
  );
}
