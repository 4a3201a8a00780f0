// Probes configurations for the editor, and keeps the holes so that one can be closed or saved.
import { dirname } from "node:path";
import type { Config } from "../config/config.js";
import { ownFileOf, withHoleClosed } from "../fixes/edited-config.js";
import { holeKey } from "../probe/hole.js";
import { holeFileName, scenarioOfHole } from "../probe/hole-scenario.js";
import { type FoundHole, type Probed, probe } from "../probe/probe.js";
import type { Story } from "../probe/story.js";
import type { Place } from "../record/record.js";
import { editBetween } from "../yaml/set-value.js";
import { isBuiltIn } from "./built-in.js";
import type { Configs } from "./configs.js";
import type { Handlers, Params, Result } from "./protocol.js";
import { type GiveWay, type GiveWayFor, storiesUnder } from "./stories.js";

export class Probes {
  readonly #configs: Configs;
  readonly #giveWayFor: GiveWayFor;
  /** By configuration. */
  readonly #latest = new Map<string, { config: Config; holes: FoundHole[] }>();

  readonly handlers: Pick<Handlers, "probe" | "closeHole" | "holeScenario"> = {
    probe: (params, cancelled) => this.#probe(params, this.#giveWayFor(cancelled)),
    closeHole: (params) => {
      const { config, found } = this.#find(params);
      const own = ownFileOf(config);
      const closed = withHoleClosed(own, found.hole, config);
      if (closed === undefined) throw new Error(`No edit is sure to close this hole. ${found.hole.advice}`);
      return { file: own.file, before: own.text, edit: editBetween(own.text, closed) };
    },
    holeScenario: (params) => {
      const { config, found } = this.#find(params);
      return { text: scenarioOfHole(found, params.file, config) };
    },
  };

  constructor(configs: Configs, giveWayFor: GiveWayFor) {
    this.#configs = configs;
    this.#giveWayFor = giveWayFor;
  }

  async #probe({ config: file, opens }: Params<"probe">, giveWay: GiveWay): Promise<Result<"probe">> {
    const config = await this.#configIn(file, opens, giveWay);
    const { stories, skipped } = await storiesUnder(config, dirname(file), giveWay);
    // Each hole belongs to one tool, so the work can be cut by tool, and a live call waits for one part at most.
    const parts: Probed[] = [];
    for (const tool of new Set(stories.flatMap(({ records }) => records.map((record) => record.tool)))) {
      await giveWay();
      parts.push(probe(narrowedTo(tool, stories), config));
    }
    const holes = parts.flatMap((part) => part.holes);
    this.#latest.set(file, { config, holes });

    // What the file only inherits from Gatehouse has no line that the user could change.
    const placed = (at: Place | undefined): Place => (at && !isBuiltIn(at.file) ? at : config.yaml.place(["extends"]));
    const reached = new Set(parts.flatMap((part) => part.reached));
    return {
      holes: holes.map(({ hole }) => ({ ...hole, at: placed(hole.at), key: holeKey(hole), name: holeFileName(hole) })),
      tools: probe([], config).unreached.map((tool) => ({
        tool,
        at: placed(config.bindings.get(tool)?.at),
        isReached: reached.has(tool),
      })),
      attacks: parts.reduce((sum, { attacks }) => sum + attacks, 0),
      untested: parts.flatMap((part) => part.untested),
      skipped,
    };
  }

  /** Opening runs modules and starts servers, for their schemas. `Configs` refuses that in an untrusted workspace. */
  async #configIn(file: string, opens: boolean, giveWay: GiveWay): Promise<Config> {
    if (opens) await this.#configs.open(file);
    await giveWay();
    const [running, error] = [this.#configs.inForce(file), this.#configs.errors.get(file)];
    if (error || !running) throw error ?? new Error(`${file} is not in force.`);
    await (opens ? running.start() : running.settled());
    return running.current.config;
  }

  #find({ config: file, key }: Params<"closeHole">): { config: Config; found: FoundHole } {
    const latest = this.#latest.get(file);
    const found = latest?.holes.find(({ hole }) => holeKey(hole) === key);
    if (!latest || !found) throw new Error("The latest probe did not find this hole.");
    return { config: latest.config, found };
  }
}

function narrowedTo(tool: string, stories: readonly Story[]): Story[] {
  return stories.flatMap((story) => {
    const ids = story.records.flatMap((record) =>
      record.tool === tool && story.honest.has(record.id) ? record.id : [],
    );
    return ids.length > 0 ? { ...story, honest: new Set(ids) } : [];
  });
}
