import type { Replay } from "../../replay/play.js";
import { visible } from "../../util/text.js";
import { formatProblem, shortPath } from "../../yaml/problem.js";

/** One test case for each scenario, as CI servers read it. */
export function junitOf(replays: readonly Replay[]): string {
  const failed = replays.filter(({ failures }) => failures.length > 0).length;
  const skipped = replays.filter(({ checked }) => !checked).length;
  const counts = `name="gatehouse" tests="${replays.length}" failures="${failed}" errors="0" skipped="${skipped}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite ${counts}>`,
    ...replays.map(testCase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function testCase({ scenario, failures, checked }: Replay): string {
  const opening = `    <testcase name="${xml(scenario.title)}" classname="${xml(scenario.name)}" file="${xml(shortPath(scenario.yaml.file))}"`;
  const inside = failures[0]
    ? `<failure message="${xml(failures[0].message)}">${failures.map((failure) => xml(formatProblem(failure))).join("\n")}</failure>`
    : !checked && '<skipped message="Expectations describe the enforcing gate."/>';
  return inside ? `${opening}>\n      ${inside}\n    </testcase>` : `${opening}/>`;
}

function xml(text: string): string {
  return visible(text)
    .replace(/[\uFFFE\uFFFF]/g, "\uFFFD")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
