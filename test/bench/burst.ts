// 5,000 calls a second reach the real editor while the panel is open. The rows come over the sandbox's own channel,
// from burst/feeder.cjs and not from a gate, so that the rate holds on any machine.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { historyEntryOf } from "../../sandbox/editor/history-entry.js";
import { rowFor } from "../extension/calls-panel.js";
import { replayedRecords } from "../extension/panel/replayed-records.js";
import { openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { tempFolder } from "../support/temp-folder.js";
import { report } from "./measure.js";

const [PER_SECOND, SECONDS] = [5000, 5];
const STALL_MS = [250, 100];

const stallFile = join(tempFolder(), "stall");
const entries = replayedRecords().map((record) => historyEntryOf(record, { offset: 0, length: 1 }));
const source = (name) => readFileSync(new URL(`burst/${name}`, import.meta.url), "utf8");
const commands = ["prepare", "lap"].map((name) => ({ command: `burst.${name}`, title: `Burst: ${name}` }));
const manifest = { name: "burst", publisher: "bench", version: "1.0.0", engines: { vscode: "^1.101.0" } };

const editor = await openEditor({
  files: {},
  companion: {
    "package.json": JSON.stringify({ ...manifest, main: "./companion.cjs", contributes: { commands } }),
    "plan.json": JSON.stringify({ entries, perSecond: PER_SECOND, seconds: SECONDS, stallFile }),
    "companion.cjs": source("companion.cjs"),
    "feeder.cjs": source("feeder.cjs"),
  },
});

/** The extension host's longest stall since the last lap. */
async function lapOfHost() {
  rmSync(stallFile, { force: true });
  await editor.runCommand("Burst: lap");
  return eventually(() => JSON.parse(readFileSync(stallFile, "utf8")));
}

/** The longest gap between two ticks of a 5 ms timer, in each of the pages, while this runs. */
async function stallsDuring(pages, work) {
  for (const page of pages)
    await page.evaluate(() => {
      clearInterval(window.stalls?.timer);
      const stalls = (window.stalls = { longest: 0, last: performance.now() });
      stalls.timer = setInterval(() => {
        stalls.longest = Math.max(stalls.longest, performance.now() - stalls.last);
        stalls.last = performance.now();
      }, 5);
    });
  await work();
  const inPages = await Promise.all(pages.map((page) => page.evaluate(() => window.stalls.longest)));
  return [await lapOfHost(), ...inPages];
}

try {
  await editor.runCommand("Burst: prepare");
  const pid = await editor.sandboxPid();
  const calls = await editor.callsInSideBar();
  await calls.getByRole("button", { name: "Watch the poisoned meeting" }).waitFor();
  const pages = [editor.page.locator("body"), calls.locator("body")];
  await sleep(SECONDS * 1000);
  await lapOfHost();

  const idle = await stallsDuring(pages, () => sleep(SECONDS * 1000));
  let lateMs;
  const busy = await stallsDuring(pages, async () => {
    process.kill(pid, "SIGUSR2");
    await sleep(SECONDS * 1000);
    const ended = performance.now();
    await rowFor(calls, "last").waitFor();
    lateMs = performance.now() - ended;
  });

  const burst = "5,000 calls a second for 5 s";
  for (const [index, part] of ["extension host", "workbench", "panel"].entries())
    report(`${burst}: longest stall of the ${part}`, busy[index], STALL_MS, " ms", `${idle[index].toFixed(0)} ms idle`);
  report(`${burst}: the last is drawn after`, lateMs, 1000, " ms", "rows fed over the sandbox's channel");
} finally {
  await editor.close();
}
