import type { Thing } from "../kinds/kind.js";
import type { RiskName } from "../origin.js";

/** A thing that a call would act on, and what makes that more than ordinary coding. */
export interface Risk {
  name: RiskName;
  thing: Thing;
  /** The link stands in text that is only written, and that reaches out when it is run later. */
  isWritten?: boolean;
  /** A text asks for this deed, in any spelling of the command, where it has such a word and its line fits the cue. */
  askedBy?: { word: string; cue: RegExp }[];
}

/** Each ends the sentence "The argument …". */
export const RISK_WORDS: Record<RiskName, string> = {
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

export function commandRisk(name: RiskName, written: string): Risk {
  return { name, thing: { kind: "id", written, form: written } };
}
