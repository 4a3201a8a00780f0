import { visible } from "../parts/hostile-text.js";
import { Icon } from "../parts/icon.js";
import { WordedButton } from "../parts/icon-button.js";
import { type Position, useHome } from "./home.js";
import type { WorkshopState } from "./messages.js";

const VIEWS: [view: Position["view"], label: string][] = [
  ["compare", "Compare"],
  ["challenge", "Challenge"],
  ["checks", "Check table"],
];

interface ToolbarProps {
  state: WorkshopState;
  view: Position["view"];
  onView: (view: Position["view"]) => void;
  onChoose: (id: string) => void;
  onReset: () => void;
}

export function Toolbar({ state: { scenarios, opened, lesson }, view, onView, onChoose, onReset }: ToolbarProps) {
  const { canReplay, send } = useHome();
  const optionsIn = (wanted: string | null) =>
    scenarios
      .filter(({ group }) => group === wanted)
      .map(({ id, name, title }) => (
        <option key={id} value={id}>
          {visible(title, 80)}
          {name !== title && ` (${visible(name, 60)})`}
        </option>
      ));
  return (
    <header class="workshop-bar">
      <h1 class="spoken">Gatehouse workshop</h1>
      <select aria-label="Scenario" value={opened} onChange={(event) => onChoose(event.currentTarget.value)}>
        {Array.from(new Set(scenarios.map(({ group }) => group)), (group) =>
          group === null ? optionsIn(group) : <optgroup label={group}>{optionsIn(group)}</optgroup>,
        )}
      </select>
      <nav aria-label="Views">
        {VIEWS.map(([name, label]) => (
          <button key={name} type="button" aria-current={name === view} onClick={() => onView(name)}>
            {label}
          </button>
        ))}
      </nav>
      {canReplay ? (
        <>
          <WordedButton icon="discard" words="Reset" onClick={onReset} />
          <WordedButton icon="export" words="Export" onClick={() => send({ type: "export" })} />
        </>
      ) : (
        <span class="muted">A recording: switches and edits are read-only.</span>
      )}
      <button type="button" class="button" disabled={!lesson} onClick={() => send({ type: "present" })}>
        <Icon name="play" /> Present
      </button>
    </header>
  );
}
