import { useLayoutEffect, useRef } from "preact/hooks";
import type { GateRun, Lesson } from "../../../sandbox/workshop/lesson.js";
import { Arguments } from "../detail/arguments.js";
import { Block, Fact } from "../detail/blocks.js";
import { Checks } from "../detail/checks.js";
import { Headline } from "../detail/headline.js";
import { LeakParts } from "../detail/leak-parts.js";
import { ReceiptSection } from "../detail/receipt-section.js";
import { WordedButton } from "../parts/icon-button.js";
import { GateName } from "./gate-head.js";

interface CallDialogProps {
  lesson: Lesson;
  gate: GateRun;
  index: number;
  onClose: () => void;
}

/** One call under one gate, drawn as the Calls panel draws it. */
export function CallDialog({ lesson, gate, index, onClose }: CallDialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { record, audit } = gate.steps[index] ?? {};
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="call-dialog"
      aria-label={`Step ${index + 1} of ${lesson.steps.length} under ${gate.mode}`}
      onClose={onClose}
    >
      <div class="call-dialog-bar">
        <GateName gate={gate} />
        <WordedButton icon="close" words="Close" onClick={() => dialog.current?.close()} />
      </div>
      {record && audit && (
        <article class="call-detail" data-testid="call-detail">
          <Headline record={record} />
          <LeakParts record={record} />
          <Checks steps={record.steps} />
          <Arguments record={record} />
          <Block title="Audit row" value={audit}>
            <dl class="facts">
              <Fact name="Turn id" value={audit.turnId} />
              <Fact name="Declared purpose" value={audit.purpose} />
              <Fact name="Outcome" value={audit.outcome} />
              <Fact name="Event hash" value={audit.eventHash} />
            </dl>
          </Block>
          <ReceiptSection record={record} />
        </article>
      )}
    </dialog>
  );
}
