// A configuration's scenarios as stories, played one at a time so that live calls get their turn in between.
import type { Config } from "../config/config.js";
import { scenariosUnder } from "../probe/scenarios.js";
import { storiesOf } from "../probe/story.js";
import { InputError } from "../yaml/problem.js";

/** Resolves once more pressing work has been done, and rejects if its request has been cancelled. */
export type GiveWay = () => Promise<unknown>;
export type GiveWayFor = (cancelled: AbortSignal) => GiveWay;

/** A scenario that cannot be played is left out, since Problems already says what is wrong with it. */
export async function storiesUnder(config: Config, folder: string | null, giveWay: GiveWay) {
  const all: Awaited<ReturnType<typeof storiesOf>> = { stories: [], skipped: [] };
  for (const scenario of folder === null ? [] : scenariosUnder(config, folder, { skipsBroken: true })) {
    await giveWay();
    try {
      const { stories, skipped } = await storiesOf([scenario], config);
      all.stories.push(...stories);
      all.skipped.push(...skipped);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const why = error.problems[0]?.message ?? error.message;
      all.skipped.push({ scenario: scenario.name, file: scenario.yaml.file, why });
    }
  }
  return all;
}
