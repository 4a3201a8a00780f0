import type { RiskName } from "../../../sandbox/origins/origin.js";

/** The gate's own words, which a test holds these to: the panel takes only types from the sandbox. */
export const RISKS: Record<RiskName, string> = {
  powerful_file: "changes a file that runs by itself, steers an agent or holds keys",
  script: "writes a script",
  outside_project: "writes outside the project",
  runs_download: "runs code from the network",
  runs_hidden: "runs commands that cannot be read beforehand",
  persists: "sets something up to run by itself",
  uploads: "sends local data to another host",
  sends: "sends data to another host",
  downloads: "downloads from another host",
  fetches: "reaches another host",
  installs: "installs a package",
  destroys: "destroys something",
  publishes: "publishes something",
};
