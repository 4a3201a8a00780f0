import assert from "node:assert/strict";
import axe from "axe-core";
import type { Locator } from "playwright-core";

/** Checks the whole document that holds this element. axe is evaluated, since a page's policy would refuse a script tag. */
export async function assertAccessible(element: Locator, view: string): Promise<void> {
  if (!(await element.evaluate(() => "axe" in window))) await element.evaluate(axe.source);
  const faults = await element.evaluate(async () => {
    const { violations } = await window.axe.run(document, { preload: false, resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  });
  assert.deepEqual(faults, [], `${view}:\n${faults.join("\n")}`);
}
