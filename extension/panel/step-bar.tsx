import { count } from "./parts/format.js";
import { IconButton } from "./parts/icon-button.js";
import type { PanelModel } from "./state/panel-model.js";

/** At the very foot, so that its buttons stay under the pointer whatever they bring into view. */
export function StepBar({ model }: { model: PanelModel }) {
  const { steps, markedCheck } = model;
  const { denials } = model.rows;
  return (
    <nav class="step-bar" aria-label="Step through checks and denials">
      <div>
        <IconButton
          icon="chevron-left"
          label="Previous check"
          shortcut="P"
          disabled={!model.checkBeside(-1)}
          onClick={() => model.stepCheck(-1)}
        />
        <IconButton
          icon="chevron-right"
          label="Next check"
          shortcut="N"
          disabled={!model.checkBeside(1)}
          onClick={() => model.stepCheck(1)}
        />
        <span aria-live="polite">
          {markedCheck ? `Check ${steps.indexOf(markedCheck) + 1} of ${steps.length}` : "Checks"}
          {markedCheck && <span class="spoken">{`: ${markedCheck.name} ${markedCheck.status}`}</span>}
        </span>
      </div>
      <div>
        <span>{count(denials, "denial")}</span>
        <IconButton
          icon="chevron-up"
          label="Previous denial"
          shortcut="Shift+P"
          disabled={denials === 0}
          onClick={() => model.stepDenial(-1)}
        />
        <IconButton
          icon="chevron-down"
          label="Next denial"
          shortcut="Shift+N"
          disabled={denials === 0}
          onClick={() => model.stepDenial(1)}
        />
      </div>
    </nav>
  );
}

/** The bar's keys work wherever letters are not being typed. */
export function stepByKey(event: KeyboardEvent, model: PanelModel): void {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  const key = event.key.toLowerCase();
  if (typing || event.altKey || event.ctrlKey || event.metaKey || (key !== "n" && key !== "p")) return;
  event.preventDefault();
  const direction = key === "n" ? 1 : -1;
  if (event.shiftKey) model.stepDenial(direction);
  else model.stepCheck(direction);
}
