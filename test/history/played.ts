import { loadConfig } from "../../sandbox/config/config.js";
import { pastOf } from "../../sandbox/history/past.js";
import { play } from "../../sandbox/replay/play.js";
import { loadScenario } from "../../sandbox/scenario/scenario.js";

/** A replay, with its past as stored events tell it and as an audit log alone does. */
export async function played(file) {
  const scenario = loadScenario(file);
  const config = loadConfig(scenario.configFile);
  const events = [];
  const replay = await play(scenario, config, { eventsTo: (event) => events.push(JSON.parse(JSON.stringify(event))) });
  const pastsUpTo = (count = replay.calls.length) => ({
    "stored events": pastOf(replay.calls.slice(0, count), { read: () => events }, config),
    "records alone": pastOf(replay.calls.slice(0, count), undefined, config),
  });
  return { ...replay, config, pastsUpTo };
}

export const SOURCES = ["stored events", "records alone"];
