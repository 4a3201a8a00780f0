import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { LiveState } from "../messages.js";
import { FormProblem } from "../parts/form-problem.js";
import type { ControlsModel } from "../state/controls-model.js";

export interface LiveFormProps {
  controls: ControlsModel;
  live: LiveState;
  onClose: () => void;
}

interface FormFrameProps {
  label: string;
  action: string;
  /** Null while there is nothing that can be sent. */
  onSend: (() => void) | null;
  problem: string | null;
  onClose: () => void;
  children: ComponentChildren;
}

/** It sends on a click or a key, not on a submit event, which a sandboxed frame may never fire. */
export function FormFrame({ label, action, onSend, problem, onClose, children }: FormFrameProps) {
  const problemId = useId();
  return (
    <form
      class="card"
      aria-label={label}
      data-tone="plain"
      onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onSend?.()}
    >
      {children}
      <div class="card-foot">
        <FormProblem id={problemId} problem={problem} />
        <div class="card-actions">
          <button
            type="button"
            class="button"
            aria-disabled={!onSend}
            aria-describedby={problemId}
            onClick={() => onSend?.()}
          >
            {action}
          </button>
          <button type="button" class="button secondary" onClick={onClose}>
            Close
          </button>
        </div>
      </div>
    </form>
  );
}
