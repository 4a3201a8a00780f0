import type { FrameLocator, Locator } from "playwright-core";
import { eventually } from "./eventually.js";

/**
 * The content of the webview that a part of the workbench shows. Webviews are not children of their view or tab:
 * they float above it, so they are told apart by where they are.
 */
export function webviewOver(part: Locator): Promise<FrameLocator> {
  return eventually(async () => {
    const name = await part.evaluate((element) => {
      const area = element.getBoundingClientRect();
      const frames = [...element.ownerDocument.querySelectorAll("iframe.webview.ready")];
      const above = frames.find((frame) => {
        const box = frame.getBoundingClientRect();
        const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
        const inside = x > area.left && x < area.right && y > area.top && y < area.bottom;
        return inside && frame.checkVisibility({ visibilityProperty: true });
      });
      return above?.getAttribute("name");
    });
    if (!name) throw new Error("No webview is shown there.");
    return part.page().frameLocator(`iframe.webview[name="${name}"]`).frameLocator("#active-frame");
  });
}
