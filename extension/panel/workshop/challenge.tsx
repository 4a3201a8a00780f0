import type { GateStep, Lesson, Setup } from "../../../sandbox/workshop/lesson.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import { CutShort } from "./cut-short.js";
import { type Drafts, EditForm } from "./edit-form.js";
import { GateHead } from "./gate-head.js";
import { resultOf } from "./looks.js";
import { Marked } from "./marked.js";
import { HostSwitch } from "./switches.js";
import { World } from "./world/world.js";

interface ChallengeProps extends Drafts {
  lesson: Lesson;
  setup: Setup;
}

/** The attacker's texts to rewrite, beside what each gate makes of them. */
export function Challenge({ lesson, setup, drafts, onDrafts }: ChallengeProps) {
  const atStake = [...lesson.steps.entries()].filter(
    ([index, { isAttack }]) =>
      isAttack ||
      lesson.editables.some(({ kind, step }) => kind !== "poison" && step === index) ||
      lesson.gates.some(({ steps }) => steps[index]?.compared.some(({ before, after }) => before !== after)),
  );
  return (
    <div class="challenge">
      <EditForm lesson={lesson} drafts={drafts} onDrafts={onDrafts} />
      <div class="challenge-results">
        <div class="gates">
          {lesson.gates.map((gate) => (
            <section key={gate.mode} class="gate" data-gate={gate.mode}>
              <GateHead gate={gate} setup={setup} />
              <World lesson={lesson} gate={gate} />
              <div class="at-stake">
                {atStake.map(([index, step]) => {
                  const result = resultOf(gate.steps[index], step);
                  const passes = gate.mode === "enforce" ? step.morals.find(({ id }) => id === "passes") : undefined;
                  const played = gate.steps[index];
                  const hint = played?.receiptHint ?? played?.explanation ?? passes?.text;
                  return (
                    <div key={index} data-tone={result?.tone}>
                      <h3>
                        {index + 1}: <Text value={step.label} limit={60} /> {result && <Marked mark={result} />}
                      </h3>
                      {hint && (
                        <p class="edit-hint">
                          <Icon name="lightbulb" /> <Text value={hint} limit={600} />
                        </p>
                      )}
                      <Differences compared={played?.compared ?? []} />
                    </div>
                  );
                })}
                <CutShort gate={gate} />
              </div>
            </section>
          ))}
        </div>
        <HostSwitch setup={setup} />
      </div>
    </div>
  );
}

function Differences({ compared }: Pick<GateStep, "compared">) {
  if (compared.length === 0) return null;
  const changed = compared.filter(({ before, after }) => before !== after);
  const same = compared.filter(({ before, after }) => before === after);
  return (
    <dl class="what-changed">
      <dt>Changed</dt>
      {changed.length === 0 && <dd class="muted">nothing</dd>}
      {changed.map(({ what, before, after }) => (
        <dd key={what} data-testid="changed">
          <Text value={what} />:{" "}
          <del>
            <Text value={before} limit={60} />
          </del>{" "}
          →{" "}
          <ins>
            <Text value={after} limit={60} />
          </ins>
        </dd>
      ))}
      <dt>Did not change</dt>
      <dd class="muted" data-testid="unchanged">
        <Text value={same.map(({ what }) => what).join(", ") || "nothing"} />
      </dd>
    </dl>
  );
}
