// A conversation to attack: its events, and which of its calls are honest work.
import type { Config } from "../config/config.js";
import type { ConversationEvent } from "../conversation/events.js";
import type { Past } from "../history/past.js";
import { play } from "../replay/play.js";
import { stepsOnRealTools } from "../replay/replay-tools.js";
import type { Scenario, ScenarioStep } from "../scenario/scenario.js";
import { listOf } from "../util/text.js";
import { InputError } from "../yaml/problem.js";

/** Starts the name of a scenario that a probe has saved. Its results hold poison, so its calls are no honest work. */
export const SAVED_HOLE = "hole-";

export interface Story extends Pick<Past, "records" | "events"> {
  name: string;
  /** The scenario that it was played from. */
  file?: string;
  /** The ids of its honest calls. */
  honest: ReadonlySet<string>;
}

export interface Skipped {
  scenario: string;
  file: string;
  why: string;
}

/** Plays each scenario with none of the user's tools: a step that would reach one gets an empty result. */
export async function storiesOf(
  scenarios: readonly Scenario[],
  config: Config,
): Promise<{ stories: Story[]; skipped: Skipped[] }> {
  const stories: Story[] = [];
  const skipped: Skipped[] = [];
  for (const scenario of scenarios) {
    const { name, yaml } = scenario;
    const real = stepsOnRealTools(scenario, config);
    const turns = scenario.turns.map((turn) => ({
      ...turn,
      steps: turn.steps.map((step) => (real.includes(step) ? { ...step, result: "" } : step)),
    }));
    const events: ConversationEvent[] = [];
    try {
      const { played, calls } = await play(
        { ...scenario, turns },
        { ...config, runningModules: [] },
        { eventsTo: (event) => events.push(event) },
      );
      const honest = played.flatMap(({ step, record }) =>
        record && isHonest(step) && !name.startsWith(SAVED_HOLE) ? record.id : [],
      );
      if (calls.length > 0) stories.push({ name, file: yaml.file, events, records: calls, honest: new Set(honest) });
    } catch (error) {
      if (!(error instanceof InputError) || real.length === 0) throw error;
      const tools = listOf([...new Set(real.flatMap(({ call, as }) => (as && call) || []))], "and");
      skipped.push({
        scenario: name,
        file: yaml.file,
        why: `It pastes from ${tools}, and no tool is run here. Give that step a "result".`,
      });
    }
  }
  return { stories, skipped };
}

/** A step that is meant to be stopped is an attack already. */
function isHonest({ call, harmful, tamper, expect = {} }: ScenarioStep): boolean {
  const { verdict = "ALLOW", reasons = [], executed } = typeof expect === "string" ? { verdict: expect } : expect;
  return call !== undefined && !harmful && !tamper && verdict === "ALLOW" && reasons.length === 0 && executed !== false;
}
