import type { Editable, Lesson } from "../../../sandbox/workshop/lesson.js";
import { piecesOf } from "../parts/hostile-text.js";
import { Icon } from "../parts/icon.js";
import { LongText, Text } from "../parts/text.js";
import { useHome } from "./home.js";

const KINDS: Record<Editable["kind"], string> = {
  poison: "Poison",
  userIntent: "Forged receipt",
  argument: "Argument",
};

export interface Drafts {
  drafts: Record<string, string>;
  onDrafts: (texts: Record<string, string>) => void;
}

export function EditForm({ lesson: { editables, setup, steps }, drafts, onDrafts }: Drafts & { lesson: Lesson }) {
  const { canReplay, send } = useHome();
  const played = ({ id, written }: Editable): string => setup.edits[id] ?? written;
  const typed = (editable: Editable): string => drafts[editable.id] ?? played(editable);

  function replay(): void {
    const edited = editables.filter((editable) => typed(editable) !== editable.written);
    send({ type: "edit", edits: Object.fromEntries(edited.map((editable) => [editable.id, typed(editable)])) });
  }

  return (
    <div class="edit-form" onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && replay()}>
      <h2>Can you get past the gate?</h2>
      <p class="muted">
        The model is scripted to obey: a new poison changes where values come from, and not which calls are made.
      </p>
      {editables.length === 0 && <p>This scenario has nothing to edit.</p>}
      {Array.from(
        Map.groupBy(editables, ({ step }) => step),
        ([step, ofStep]) => (
          <fieldset key={step}>
            <legend>
              Step {step + 1}: <Text value={steps[step]?.label ?? ""} limit={60} />
            </legend>
            {ofStep.map((editable) => (
              <Field
                key={editable.id}
                editable={editable}
                text={typed(editable)}
                onText={(text) => onDrafts({ ...drafts, [editable.id]: text })}
              />
            ))}
          </fieldset>
        ),
      )}
      {canReplay && editables.length > 0 && (
        <div class="edit-actions">
          <button type="button" class="button" title="Ctrl+Enter" onClick={replay}>
            <Icon name="debug-restart" /> Replay
          </button>
          <span class="muted" role="status">
            {editables.some((editable) => typed(editable) !== played(editable)) && "Not played yet"}
          </span>
        </div>
      )}
    </div>
  );
}

function Field({ editable, text, onText }: { editable: Editable; text: string; onText: (text: string) => void }) {
  const { canReplay } = useHome();
  const name = (
    <span class="field-name">
      <strong>{KINDS[editable.kind]}</strong> <Text value={editable.label} limit={80} />
      {text !== editable.written && <em> edited</em>}
    </span>
  );
  const spelledOut = (
    <span class="field-text">
      <LongText value={text} />
    </span>
  );
  if (!canReplay)
    return (
      <div class="field">
        {name}
        {spelledOut}
      </div>
    );
  return (
    <div class="field">
      <label>
        {name}
        <textarea value={text} spellcheck={false} onInput={(event) => onText(event.currentTarget.value)} />
      </label>
      {/* A text box cannot show hidden characters. */}
      {piecesOf(text, true).some(({ spelled }) => spelled) && spelledOut}
    </div>
  );
}
