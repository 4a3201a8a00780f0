import { statSync } from "node:fs";
import type { Config } from "../../config/config.js";
import { withPresets } from "../../config/presets.js";
import { messageOf } from "../../util/text.js";
import { openOwnConfig, ownConfigFile } from "../own-config.js";
import { noteRetention } from "./stored.js";

/** A project's configuration as it is on disk at each event, since a watcher could be late for the next call. */
export class ProjectConfig {
  /** While there is a problem this is the last that loaded, which is enough to take results in. */
  current: Config;
  problem: string | undefined;
  readonly #project: string;
  #files: string[] = [];
  #state: string | undefined;

  constructor(project: string) {
    this.#project = project;
    this.current = withPresets(undefined, project);
  }

  refresh(): void {
    try {
      const file = ownConfigFile(this.#project);
      const stateNow = (): string => JSON.stringify([file, ...this.#files.map(stateOf)]);
      const state = stateNow();
      if (state === this.#state && this.problem === undefined) return;
      this.#files = [];
      const own = file === undefined ? undefined : openOwnConfig(file, (used) => this.#files.push(used));
      this.current = withPresets(own, this.#project);
      noteRetention(this.#project, "hooks", this.current.history.keepDays);
      [this.#state, this.problem] = [stateNow(), undefined];
    } catch (error) {
      this.problem = `Its configuration does not load: ${messageOf(error).split("\n", 1)[0]}`;
    }
  }
}

function stateOf(file: string): number[] {
  const found = statSync(file, { throwIfNoEntry: false });
  return found ? [found.ino, found.size, found.ctimeMs] : [];
}
