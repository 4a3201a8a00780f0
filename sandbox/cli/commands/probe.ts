import { Console } from "node:console";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Config } from "../../config/config.js";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { Clients } from "../../mcp/upstream/clients.js";
import { holeFileName, scenarioOfHole } from "../../probe/hole-scenario.js";
import { type FoundHole, probe } from "../../probe/probe.js";
import { scenariosUnder } from "../../probe/scenarios.js";
import { storiesOf } from "../../probe/story.js";
import { openConfig } from "../../runtime/open-config.js";
import { RunningConfig, startServers } from "../../runtime/running-config.js";
import { type Scenario, loadScenario } from "../../scenario/scenario.js";
import { selectScenarios, workspaceScenarios } from "../../scenario/select.js";
import { type ProbeReport, probeAccount } from "../output/holes.js";
import { paintFor } from "../output/terminal.js";

interface ProbeFlags {
  config?: string;
  json?: boolean;
  save?: string;
}

export async function probeCommand(wanted: string[], flags: ProbeFlags): Promise<number> {
  // A module that logs must not write into the JSON.
  globalThis.console = new Console(process.stderr);
  const report: ProbeReport = { holes: [], attacks: 0, reached: [], unreached: [], untested: [], skipped: [] };
  for (const [file, named] of scenariosByConfig(wanted, flags.config)) {
    const running = new RunningConfig(await openConfig(file), undefined, Clients.ofEveryKind());
    // Servers are started for their schemas alone.
    await startServers(running).finally(() => running.close());
    const { config } = running.current;
    const { stories, skipped } = await storiesOf(
      named ?? scenariosUnder(config, file === DEMO_CONFIG ? process.cwd() : dirname(file)),
      config,
    );
    const { holes, attacks, ...lists } = probe(stories, config);
    report.attacks += attacks;
    report.holes.push(
      ...holes.map((found) => ({ ...found.hole, saved: flags.save && save(found, flags.save, config) })),
    );
    report.reached.push(...lists.reached);
    report.unreached.push(...lists.unreached);
    report.untested.push(...lists.untested);
    report.skipped.push(...skipped);
  }
  process.stdout.write(
    `${flags.json ? JSON.stringify(report, null, 2) : probeAccount(report, paintFor(process.stdout))}\n`,
  );
  return report.holes.length > 0 ? 1 : 0;
}

/** Undefined stands for the scenarios that the configuration has. */
function scenariosByConfig(wanted: string[], configFlag: string | undefined): Map<string, Scenario[] | undefined> {
  const folder = process.cwd();
  const files = wanted.length > 0 ? selectScenarios(wanted, folder) : configFlag ? workspaceScenarios(folder) : [];
  if (files.length === 0) return new Map([[resolve(configFlag ?? findConfig(folder)), undefined]]);
  const byConfig = new Map<string, Scenario[]>();
  for (const scenario of files.map((file) => loadScenario(file))) {
    const file = resolve(configFlag ?? scenario.configFile);
    byConfig.set(file, [...(byConfig.get(file) ?? []), scenario]);
  }
  return byConfig;
}

/** A file that is there may have been edited, so it stays. */
function save(found: FoundHole, folder: string, config: Config): string {
  const file = resolve(join(folder, holeFileName(found.hole)));
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file)) writeFileSync(file, scenarioOfHole(found, file, config));
  return file;
}
