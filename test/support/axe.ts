import assert from "node:assert/strict";
import axe from "axe-core";
import type { Locator } from "playwright-core";

/** Checks the whole document that holds this element. It is evaluated, since a page's policy would refuse a script tag. */
export async function assertAccessible(element: Locator, view: string): Promise<void> {
  const faults = await element.evaluate(async (_, source) => {
    if (!("axe" in window)) (0, eval)(source);
    const { violations } = await window.axe.run(document, { preload: false, resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  }, axe.source);
  assert.deepEqual(faults, [], `${view}:\n${faults.join("\n")}`);
}
