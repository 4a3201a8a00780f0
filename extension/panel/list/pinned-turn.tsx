import { Icon } from "../parts/icon.js";
import type { TurnEntry } from "../state/entries.js";
import { TurnTitle } from "./turn-line.js";

/** The title of a turn whose own line has scrolled away. The tree already tells a screen reader. */
export function PinnedTurn({ turn, onClick }: { turn: TurnEntry; onClick: () => void }) {
  return (
    <div class="pinned-turn" aria-hidden="true">
      <div data-testid="pinned-turn" onClick={onClick}>
        <Icon name={turn.folded ? "chevron-right" : "chevron-down"} />
        <TurnTitle title={turn.title} />
      </div>
    </div>
  );
}
