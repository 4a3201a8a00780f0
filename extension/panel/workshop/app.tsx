import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../parts/icon.js";
import { LongText } from "../parts/text.js";
import { Challenge } from "./challenge.js";
import { CheckTableView } from "./check-table.js";
import { Compare } from "./compare.js";
import { type Position, useHome } from "./home.js";
import type { WorkshopState } from "./messages.js";
import { Presenter } from "./presenter.js";
import { Toolbar } from "./toolbar.js";

const START: Position = { view: "compare", shown: null, drafts: null };

export function App() {
  const home = useHome();
  const [state, setState] = useState<WorkshopState | null>(null);
  const [position, setPosition] = useState(home.saved ?? START);
  const move = (to: Partial<Position>): void => setPosition((from) => ({ ...from, ...to }));

  useLayoutEffect(() => home.save(position), [position]);
  const hasNoLesson = state?.lesson === null && !state.playing && state.problem !== null;
  useLayoutEffect(() => {
    if (hasNoLesson && position.shown !== null) move({ shown: null });
  }, [hasNoLesson, position.shown]);
  // Undefined while slides are wanted and their replay is under way.
  const areShown = position.shown === null ? false : state?.lesson ? true : undefined;
  useLayoutEffect(() => {
    if (areShown !== undefined) home.send({ type: "slides", areShown });
  }, [areShown]);
  useLayoutEffect(() => {
    home.listen((message) => {
      if (message.type === "state") setState(message.state);
      else move({ view: "compare", shown: message.presenting ? 0 : null });
    });
    home.send({ type: "ready" });
  }, []);

  if (!state) return null;
  const { lesson, setup, opened, problem } = state;
  const { view, shown, drafts } = position;

  function reset(): void {
    setPosition((from) => ({ ...from, shown: from.shown === null ? null : 0, drafts: null }));
    home.send({ type: "reset" });
  }

  function choose(id: string): void {
    move({ view: view === "checks" ? "compare" : view, shown: null });
    home.send({ type: "choose", id });
  }

  function cancelCheckTable(): void {
    move({ view: "compare" });
    home.send({ type: "cancelCheckTable" });
  }

  const banner = problem !== null && (
    <div class="problem" role="alert" data-tone="bad">
      <Icon name="error" />
      <p>
        {!lesson && <strong>This scenario cannot be compared or presented. </strong>}
        <LongText value={problem} /> {lesson && <span class="muted">The last replay that worked is still shown.</span>}
      </p>
    </div>
  );

  if (lesson && shown !== null)
    return (
      <main class="workshop presenting" aria-busy={state.playing}>
        {banner}
        <Presenter
          lesson={lesson}
          setup={setup}
          shown={Math.min(shown, lesson.steps.length)}
          onMove={(next) => setPosition((from) => ({ ...from, shown: from.shown === null ? null : next(from.shown) }))}
          onReset={reset}
        />
      </main>
    );

  return (
    <main class="workshop" aria-busy={state.playing}>
      <Toolbar state={state} view={view} onView={(to) => move({ view: to })} onChoose={choose} onReset={reset} />
      {banner}
      <div key={view} class="workshop-view" role="region" aria-label="The open view" tabIndex={0}>
        {view === "checks" && (
          <CheckTableView
            checks={state.checks}
            played={state.checksPlayed}
            opened={opened}
            onChoose={choose}
            onCancel={cancelCheckTable}
          />
        )}
        {view !== "checks" && !lesson && state.playing && <p class="hint">Playing the scenario under each gate…</p>}
        {view === "compare" && lesson && <Compare key={opened} lesson={lesson} setup={setup} />}
        {view === "challenge" && lesson && (
          <Challenge
            lesson={lesson}
            setup={setup}
            drafts={drafts?.scenario === opened ? drafts.texts : {}}
            onDrafts={(texts) => move({ drafts: { scenario: opened, texts } })}
          />
        )}
      </div>
    </main>
  );
}
