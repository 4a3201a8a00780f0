import assert from "node:assert/strict";
import type { PanelPage } from "./panel-page.ts";

export const HOSTILE = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>\u202egnp.exe\u200b\u001b[2J`;

/** `HOSTILE` is on the page as text, in tooltips too, with its hidden characters spelled out, and nothing is too wide. */
export async function assertStaysText({ page }: PanelPage): Promise<void> {
  const shown = await page.locator("#root").evaluate((root) => {
    const labelled = [...root.querySelectorAll("[title], [aria-label]")];
    return root.textContent + labelled.map((node) => `${node.getAttribute("title")}${node.ariaLabel}`).join("");
  });
  for (const hidden of ["\u202e", "\u200b", "\u001b"]) assert.ok(!shown.includes(hidden));
  assert.ok(shown.includes(String.raw`</script>\u{202e}gnp.exe\u{200b}\u`));
  assert.equal(await page.locator("#root img, #root script").count(), 0);
  const tooWide = await page
    .locator(".panel, .detail-pane, .changes-body")
    .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className));
  assert.deepEqual(tooWide, []);
}
