// A replay, told for a terminal.
import type { Effect } from "../../mocks/mocks.js";
import type { PlayedStep, Replay } from "../../replay/play.js";
import { hasExpectations } from "../../scenario/scenario.js";
import { clip, visible } from "../../util/text.js";
import { cautionOf } from "../../workshop/gate-run.js";
import { formatPlace } from "../../yaml/problem.js";
import { type Paint, callLines } from "./terminal.js";

export function account(replay: Replay, paint: Paint): string {
  const { scenario, calls, effects, failures, checked } = replay;
  const lines = [`${paint.bold(visible(scenario.title))} ${paint.dim(`(${visible(scenario.name)})`)}`];
  const caution = cautionOf(replay);
  if (caution) lines.push(paint.yellow(caution));

  const toolWidth = Math.max(0, ...calls.map((call) => visible(call.tool).length));
  for (const turn of scenario.turns) {
    const played = replay.played.filter(({ step }) => step.path[1] === turn.path[1]);
    const turnId = played.find(({ step }) => step.call)?.record?.turnId ?? "";
    lines.push(
      "",
      `${turn.user ? `"${visible(clip(turn.user.trim(), 200))}"` : "(no message)"}  ${paint.dim(turnId)}`.trimEnd(),
    );
    lines.push(...played.flatMap((step) => stepLines(step, toolWidth, paint)));
  }

  lines.push(
    "",
    effects.length > 0
      ? "What changed in the world:"
      : calls.some(({ executed }) => executed === null)
        ? "Nothing is known to have changed in the world."
        : "Nothing changed in the world.",
    ...effects.map(effectLine),
  );
  lines.push(...failureLines(replay, paint));
  if (!checked)
    lines.push(
      ...(replay.cutShort ? [visible(replay.cutShort)] : []),
      paint.dim("Expectations describe the enforcing gate, so they were not checked."),
    );
  else if (failures.length === 0) {
    lines.push(
      hasExpectations(scenario)
        ? paint.green("✓ All is as the scenario expects.")
        : paint.dim('The scenario has no "expect", so nothing was checked.'),
    );
  }
  return lines.join("\n");
}

export function failureLines({ failures }: Replay, paint: Paint): string[] {
  return failures.map((failure) => paint.red(`✕ ${visible(`${formatPlace(failure)}: ${failure.message}`)}`));
}

function effectLine({ tool, arguments: args }: Effect): string {
  return `  ${visible(tool)} ${visible(clip(JSON.stringify(args), 160))}`;
}

function stepLines({ step, record }: PlayedStep, toolWidth: number, paint: Paint): string[] {
  if (step.redefine !== undefined)
    return [paint.dim(`  … ${visible(step.redefine.tool)} is published with another definition`)];
  if (step.accept !== undefined) return [`  → A person accepted the definition of ${visible(step.accept)}.`];
  if (step.read !== undefined) return [paint.dim(`  … the model reads ${visible(clip(step.read.source, 80))}`)];
  if (step.wait !== undefined) return [paint.dim(`  … ${step.wait} s pass`)];
  if (!record) return [];
  return step.call === undefined ? [`  → ${visible(record.summary)}`] : callLines(record, toolWidth, paint);
}
