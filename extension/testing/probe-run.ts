// A probe as a test: a failing child for each hole, and one that passes or is skipped for each other writing tool.
import * as vscode from "vscode";
import type { Place } from "../../sandbox/record/record.js";
import { countOf, visible } from "../../sandbox/util/text.js";
import type { ProbeReport } from "../holes/holes.js";
import { plainText } from "../notify.js";
import { positionOf } from "../workspace.js";

export function reportProbe(
  { holes, tools, attacks, untested, skipped }: ProbeReport,
  item: vscode.TestItem,
  run: vscode.TestRun,
  controller: vscode.TestController,
): void {
  const kept = new Set<string>();
  const childOf = (key: string, label: string, description: string, at: Place): vscode.TestItem => {
    const id = JSON.stringify([item.id, key, at.file]);
    const child = item.children.get(id) ?? controller.createTestItem(id, plainText(label), vscode.Uri.file(at.file));
    child.description = plainText(description);
    child.range = new vscode.Range(positionOf(at), positionOf(at));
    if (!item.children.get(id)) item.children.add(child);
    kept.add(id);
    return child;
  };

  for (const { key, tool, argument, cause, at, message, advice, value, disguise, scenario } of holes) {
    const child = childOf(key, `${tool} · ${argument}`, `hole: ${cause}`, at);
    const lines = [message, `It was ${JSON.stringify(value)}, ${disguise}, in the scenario ${scenario}.`, advice];
    const failure = new vscode.TestMessage(lines.map(visible).join("\n"));
    failure.location = new vscode.Location(child.uri!, child.range!);
    run.failed(child, failure);
  }
  for (const { tool, at, isReached } of tools) {
    if (!isReached) run.skipped(childOf(tool, tool, "no scenario reaches it", at));
    else if (!holes.some((hole) => hole.tool === tool)) run.passed(childOf(tool, tool, "no hole", at));
    for (const { argument } of untested.filter((one) => one.tool === tool))
      run.skipped(childOf(`${tool} ${argument}`, `${tool} · ${argument}`, "no planted value fits its schema", at));
  }
  for (const [id] of Array.from(item.children)) if (!kept.has(id)) item.children.delete(id);

  const lines = [
    `${holes.length > 0 ? "✕" : attacks > 0 ? "✓" : "–"} ${item.label}`,
    attacks === 0
      ? "  Nothing was attacked: no scenario has an allowed call that changes something."
      : `  Tried ${countOf(attacks, "attack")}, and found ${holes.length === 0 ? "no hole" : countOf(holes.length, "hole")}. No tool was run.`,
    ...skipped.map(({ scenario, why }) => `  The scenario "${scenario}" was left out. ${why}`),
  ];
  run.appendOutput(lines.map((line) => `${visible(line)}\r\n`).join(""), undefined, item);
  // Otherwise it takes its children's result, and a hole is not counted twice.
  if (kept.size === 0) run.skipped(item);
}
