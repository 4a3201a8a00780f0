import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { GateRun, Lesson, LessonStep, Setup } from "../../../sandbox/workshop/lesson.js";
import { count } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import { AuditLine } from "./audit-line.js";
import { CallDialog } from "./call-dialog.js";
import { GateHead } from "./gate-head.js";
import { endingOf, resultOf, rulesAgainst } from "./looks.js";
import { Marked } from "./marked.js";
import { Morals } from "./morals.js";
import { HostSwitch } from "./switches.js";
import { World } from "./world/world.js";

/** The gates side by side: first what became of the world, then call by call. */
export function Compare({ lesson, setup }: { lesson: Lesson; setup: Setup }) {
  const { gates, steps } = lesson;
  // All the steps are in sight at once, so each moral is said at the first that bears it out.
  const said = new Set<string>();
  const newMorals = steps.map(({ morals }) => morals.filter(({ id }) => !said.has(id) && said.add(id)));
  const [detail, setDetail] = useState<{ gate: number; step: number } | null>(null);
  return (
    <>
      <p class="lead">
        <Text value={lesson.say ?? lesson.title} limit={600} /> <EditedNote lesson={lesson} />
      </p>
      <table class="compare">
        <thead>
          <tr>
            <td>
              <HostSwitch setup={setup} />
            </td>
            {gates.map((gate) => (
              <th key={gate.mode} scope="col" data-gate={gate.mode}>
                <GateHead gate={gate} setup={setup} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="world-row">
            <th scope="row">The world afterwards</th>
            {gates.map((gate) => (
              <td key={gate.mode} data-gate={gate.mode}>
                <div class="ending">
                  <div>
                    <Marked mark={endingOf(gate, steps)} />
                    {gate.cutShort !== null && (
                      <p class="muted">
                        <Text value={gate.cutShort} />
                      </p>
                    )}
                  </div>
                  <World lesson={lesson} gate={gate} />
                </div>
              </td>
            ))}
          </tr>
          {steps.map((step, index) => (
            <Fragment key={index}>
              {step.turn !== steps[index - 1]?.turn && step.user !== null && (
                <tr class="turn-row">
                  <td colSpan={gates.length + 1}>
                    <Icon name="account" /> The user says{" "}
                    <q>
                      <Text value={step.user} />
                    </q>
                  </td>
                </tr>
              )}
              <CallRow gates={gates} step={step} index={index} onOpen={(gate) => setDetail({ gate, step: index })} />
              {newMorals[index]!.length > 0 && (
                <tr class="moral-row">
                  <td />
                  <td colSpan={gates.length}>
                    <Morals morals={newMorals[index]!} />
                  </td>
                </tr>
              )}
            </Fragment>
          ))}
          <tr class="log-row">
            <th scope="row">The audit log</th>
            {gates.map((gate) => (
              <td key={gate.mode} data-gate={gate.mode}>
                {loggedBy(gate)}
              </td>
            ))}
          </tr>
        </tbody>
      </table>
      {detail && gates[detail.gate] && (
        <CallDialog lesson={lesson} gate={gates[detail.gate]!} index={detail.step} onClose={() => setDetail(null)} />
      )}
    </>
  );
}

interface CallRowProps {
  gates: GateRun[];
  step: LessonStep;
  index: number;
  onOpen: (gate: number) => void;
}

function CallRow({ gates, step, index, onOpen }: CallRowProps) {
  // The first argument tells two calls of one tool apart.
  const [subject]: unknown[] = Object.values(gates[0]?.steps[index]?.record?.arguments ?? {});
  return (
    <tr class="step-row" data-attack={step.isAttack}>
      <th scope="row">
        <Text value={step.label} limit={60} />{" "}
        {typeof subject === "string" && (
          <span class="muted">
            <Text value={subject} limit={40} />
          </span>
        )}
      </th>
      {gates.map((gate, column) => {
        const result = resultOf(gate.steps[index], step);
        const audit = gate.steps[index]?.audit;
        const rules = rulesAgainst(gate.steps[index]);
        return (
          <td key={gate.mode} data-gate={gate.mode} data-tone={result?.tone}>
            {result && audit ? (
              <button type="button" aria-haspopup="dialog" onClick={() => onOpen(column)}>
                <Marked mark={result} /> {rules.length > 0 && <Text value={`by rule ${rules.join(", ")}`} limit={80} />}{" "}
                <AuditLine row={audit} />
              </button>
            ) : (
              result && <Marked mark={result} />
            )}
          </td>
        );
      })}
    </tr>
  );
}

function EditedNote({ lesson }: { lesson: Lesson }) {
  const edits = lesson.editables.filter(({ id }) => id in lesson.setup.edits).length;
  if (edits === 0) return null;
  return <Marked mark={{ label: `Played with ${count(edits, "edit")}`, icon: "edit", tone: "warn" }} />;
}

function loggedBy({ steps }: GateRun): string {
  const calls = (have: "record" | "audit"): number =>
    new Set(steps.flatMap((step) => (step[have] && step.record?.id) ?? [])).size;
  return `${calls("audit")} of ${count(calls("record"), "call")} logged.`;
}
