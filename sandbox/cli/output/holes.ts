// What a probe found, told for a terminal.
import type { Hole } from "../../probe/hole.js";
import type { Probed } from "../../probe/probe.js";
import type { Skipped } from "../../probe/story.js";
import { countOf, listOf, visible } from "../../util/text.js";
import { formatPlace, shortPath } from "../../yaml/problem.js";
import type { Paint } from "./terminal.js";

export interface ProbeReport extends Omit<Probed, "holes"> {
  holes: (Hole & { saved?: string })[];
  skipped: Skipped[];
}

export function probeAccount(
  { holes, attacks, reached, unreached, untested, skipped }: ProbeReport,
  paint: Paint,
): string {
  const found = holes.length === 0 ? "no hole" : countOf(holes.length, "hole");
  const total =
    attacks === 0 && reached.length === 0
      ? paint.yellow(
          "Nothing was attacked: no scenario has an allowed call that changes something. Write one for each such tool.",
        )
      : paint[holes.length === 0 ? "green" : "red"](
          `Tried ${countOf(attacks, "attack")} on ${countOf(reached.length, "tool")}, and found ${found}. No tool was run.`,
        );
  const notes = [
    ...(unreached.length > 0
      ? [
          `No honest scenario reaches ${listOf(unreached, "or")}, so nothing is known of ${unreached.length === 1 ? "it" : "them"}.`,
        ]
      : []),
    ...untested.map(
      ({ tool, argument }) =>
        `The schema of ${tool} refused each call with a value planted in "${argument}", so nothing is known of it.`,
    ),
    ...skipped.map(({ scenario, why }) => `${scenario} was left out. ${why}`),
    ...(holes.some(({ saved }) => !saved)
      ? ["--save FOLDER writes each hole as a scenario that fails until it is closed."]
      : []),
  ];
  return [...holes.map((hole) => `${holeLines(hole, paint)}\n`), total, ...notes.map(visible)].join("\n");
}

function holeLines(hole: ProbeReport["holes"][number], paint: Paint): string {
  const { tool, argument, message, advice, value, disguise, scenario, verdict, at, saved } = hole;
  const lines = [
    message,
    ...(verdict === "ALLOW"
      ? []
      : ["A person is asked, but about every such call, and is not shown where the value came from."]),
    `It was ${JSON.stringify(value)}, ${disguise}, in the scenario ${scenario}.`,
    `${at ? `${formatPlace(at)}: ` : ""}${advice}`,
    ...(saved ? [`Its scenario is ${shortPath(saved)}`] : []),
  ];
  return [paint.red(`✕ ${visible(tool)} · ${visible(argument)}`), ...lines.map((line) => `    ${visible(line)}`)].join(
    "\n",
  );
}
