import { useLayoutEffect, useRef } from "preact/hooks";
import type { GateRun, Lesson, LessonStep, Setup } from "../../../sandbox/workshop/lesson.js";
import { IconButton } from "../parts/icon-button.js";
import { AuditLine } from "./audit-line.js";
import { CutShort } from "./cut-short.js";
import { GateHead } from "./gate-head.js";
import { useHome } from "./home.js";
import { resultOf } from "./looks.js";
import { Marked } from "./marked.js";
import type { SwitchName } from "./messages.js";
import { Morals } from "./morals.js";
import { Narration } from "./narration.js";
import { usePresenterKeys } from "./presenter-keys.js";
import { HostSwitch } from "./switches.js";
import { useFit } from "./use-fit.js";
import { World } from "./world/world.js";

interface PresenterProps {
  lesson: Lesson;
  setup: Setup;
  /** How many steps have been played. With none, the scenario is introduced. */
  shown: number;
  /** Null leaves presenter mode. */
  onMove: (next: (shown: number) => number | null) => void;
  onReset: () => void;
}

export function Presenter({ lesson, setup, shown, onMove, onReset }: PresenterProps) {
  const { canReplay, send } = useHome();
  const last = lesson.steps.length;
  const step = lesson.steps[shown - 1];
  const forward = (): void => onMove((now) => Math.min(now + 1, last));
  const back = (): void => onMove((now) => Math.max(Math.min(now, last) - 1, 0));
  const leave = (): void => onMove(() => null);
  const flip = (name: SwitchName) => (): void => send({ type: "flip", name });
  usePresenterKeys({
    arrowright: forward,
    arrowdown: forward,
    pagedown: forward,
    " ": forward,
    arrowleft: back,
    arrowup: back,
    pageup: back,
    home: () => onMove(() => 0),
    end: () => onMove(() => last),
    r: onReset,
    escape: leave,
    1: flip("attestation"),
    2: flip("origins"),
    3: flip("rules"),
    4: flip("attestsAll"),
  });

  const slide = useRef<HTMLDivElement>(null);
  useFit(slide);
  useLayoutEffect(() => slide.current?.focus(), []);

  return (
    <>
      <div ref={slide} class="slide" role="region" aria-label="Slide" tabIndex={0}>
        <Narration lesson={lesson} index={shown - 1} />
        <div class="gates">
          {lesson.gates.map((gate) => (
            <section key={gate.mode} class="gate" data-gate={gate.mode}>
              <GateHead gate={gate} setup={setup} />
              <Result step={step} gate={gate} index={shown - 1} />
              <World lesson={lesson} gate={gate} shown={shown} />
            </section>
          ))}
        </div>
        <Morals morals={step?.morals ?? []} />
      </div>
      <footer class="slide-bar">
        <IconButton icon="arrow-left" label="Previous step" disabled={shown === 0} onClick={back} />
        <span data-testid="progress">{shown === 0 ? "Start" : `Step ${shown} of ${last}`}</span>
        <IconButton icon="arrow-right" label="Next step" disabled={shown === last} onClick={forward} />
        <HostSwitch setup={setup} />
        {canReplay && (
          <span class="muted">
            <kbd>1</kbd>–<kbd>4</kbd> Switches
          </span>
        )}
        <button type="button" onClick={onReset}>
          <kbd>R</kbd> Reset
        </button>
        <button type="button" onClick={leave}>
          <kbd>Esc</kbd> Leave
        </button>
      </footer>
    </>
  );
}

function Result({ step, gate, index }: { step: LessonStep | undefined; gate: GateRun; index: number }) {
  const played = gate.steps[index];
  const mark = step && resultOf(played, step);
  const failed = played?.record?.steps.filter(({ status }) => status === "failed").map(({ name }) => name) ?? [];
  return (
    <div class="slide-result" data-tone={mark?.tone ?? "plain"}>
      <p>
        {mark ? <Marked mark={mark} /> : <span class="muted">{step ? "No call" : "No call yet"}</span>}{" "}
        {played?.record?.executed === false && failed.length > 0 && <small>by {failed.join(", ")}</small>}
      </p>
      {step && !played && <CutShort gate={gate} />}
      {played?.audit && <AuditLine row={played.audit} />}
    </div>
  );
}
