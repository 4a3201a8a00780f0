// A wait that times out says only what never came. This adds what the editor showed in its place.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OPEN_EDITORS } from "./editor.js";

const TELLING_PARTS =
  ".notification-list-item-message, .monaco-dialog-box, .quick-input-widget, .tab.active, .statusbar";

export const mochaHooks = {
  async afterEach() {
    if (this.currentTest.state !== "failed") return;
    for (const editor of OPEN_EDITORS) {
      const picture = join(mkdtempSync(join(tmpdir(), "gatehouse-failure-")), "editor.png");
      await editor.screenshot(picture);
      const texts = await editor.page.locator(TELLING_PARTS).filter({ visible: true }).allInnerTexts();
      const shown = texts.map((text) => text.replace(/\s+/g, " "));
      this.currentTest.err.stack += `\nThe editor showed (${picture}):\n  ${shown.join("\n  ")}`;
    }
  },
};
