import type { CallRow } from "../../../sandbox/record/row.js";
import { shortHash } from "../parts/format.js";
import { IconButton } from "../parts/icon-button.js";
import { Text } from "../parts/text.js";
import type { PanelModel } from "../state/panel-model.js";

/** Names the call that the detail is about, since in a side bar another call's row may sit right above it. */
export function SelectionBar({ model, row }: { model: PanelModel; row: CallRow }) {
  const last = model.rows.entries.at(-1);
  const selected = model.rows.call(row.id);
  const newer = selected && last?.kind === "call" && last.serial > selected.serial ? last.row : null;
  return (
    <div class="selection-bar" data-testid="selection-bar">
      <span>{newer ? "Earlier call:" : "Selected:"}</span>
      <strong>
        <Text value={row.tool} limit={80} />
      </strong>
      {row.intentHash !== null && (
        <span class="selection-hash">
          <Text value={shortHash(row.intentHash)} />
        </span>
      )}
      {newer && (
        <IconButton icon="arrow-down" label="Show the last call in the list" onClick={() => model.show(newer.id)} />
      )}
    </div>
  );
}
