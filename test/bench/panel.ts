// The built panel in Chromium with a long history. A figure is the processor time of the page's main thread, from an
// action until the page has settled: script, style, layout and paint.
import { rowOf } from "../../sandbox/record/row.js";
import { PanelPage } from "../extension/panel/panel-page.js";
import { replayedRecords } from "../extension/panel/replayed-records.js";
import { launchBrowser } from "../support/browser.js";
import { inTurns, report } from "./measure.js";

const [MANY, FEW, ROUNDS] = [100_000, 1000, 21];
const records = replayedRecords();
const browser = await launchBrowser();

async function panelWith(calls) {
  const panel = await PanelPage.open(browser, []);
  await panel.page.evaluate(
    ([turn, length]) => {
      const rows = Array.from({ length }, (_, n) => {
        const row = turn[n % turn.length];
        return {
          ...row,
          id: `${n}`,
          turnId: `turn-${Math.floor(n / turn.length)}`,
          searchText: `${row.searchText} ${n}`,
        };
      });
      // As a message would bring them: with no text shared between rows.
      window.dispatchEvent(new MessageEvent("message", { data: structuredClone({ type: "rows", rows }) }));
    },
    [records.map(rowOf), calls - records.length],
  );
  await panel.add(records);
  const devTools = await panel.page.context().newCDPSession(panel.page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  let round = 0;
  return Object.assign(panel, {
    async costOf(action) {
      const before = await busyMs();
      await action(panel, round++);
      return (await busyMs()) - before;
    },
  });
}

async function filterBy(panel, text) {
  await panel.page.evaluate((value) => {
    Object.assign(document.querySelector(".filter-bar input"), { value }).dispatchEvent(new Event("input"));
  }, text);
  await panel.drawn();
}

// No text extends the one before, so each is looked for in every call.
const TEXTS = ["gist", "sms", "no such words", "meeting", "records sms", "123", ""];
const ACTIONS = {
  "show a new call": (panel, round) => panel.add([{ ...records[round % records.length], id: `new-${round}` }]),
  async select(panel, round) {
    await panel.page.evaluate(
      (back) => [...document.querySelectorAll("[data-testid=call-row]")].at(-back).click(),
      1 + (round % records.length),
    );
    await panel.drawn();
  },
  filter: (panel, round) => filterBy(panel, TEXTS[round % TEXTS.length]),
};

try {
  const panels = [await panelWith(MANY), await panelWith(FEW)];
  for (const [name, action] of Object.entries(ACTIONS)) {
    const [many, few] = await inTurns(
      ROUNDS,
      panels.map((panel) => () => panel.costOf(action)),
    );
    report(`Panel with 100,000 calls: ${name}`, many, [100, 16], " ms", `${few.toFixed(2)} ms with 1,000`);
  }
  for (const panel of panels) await filterBy(panel, "");
  await panels[0].detail.waitFor();
  const [many, few] = await Promise.all(panels.map(({ rows }) => rows.count()));
  report("Panel with 100,000 calls: rows drawn", many, 40, "", `${few} with 1,000`);
} finally {
  await browser.close();
}
