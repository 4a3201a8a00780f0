// Attacks a configuration with the honest calls of its stories. Each attack is only judged, so nothing runs.
import type { ConfiguredBinding } from "../config/bindings.js";
import type { Config } from "../config/config.js";
import { PRESETS } from "../config/locate.js";
import type { ConversationEvent, EventOf } from "../conversation/events.js";
import type { GateDecision } from "../gate/decide.js";
import { configOf } from "../history/config-of.js";
import { judgeAgain } from "../history/judge-again.js";
import { Mocks } from "../mocks/mocks.js";
import { toolsOf } from "../runtime/tools.js";
import { type JsonObject, own } from "../util/json.js";
import { type Carrier, carriersIn } from "./carriers.js";
import { explain } from "./explain.js";
import { type Hole, holeKey } from "./hole.js";
import { type Plant, plantsFor, poisonOf } from "./plants.js";
import type { Story } from "./story.js";
import { type Target, targetsOf, withValue } from "./targets.js";

/** Of one tool in one story. More calls to it would be attacked in the same way. */
const MAX_CALLS = 3;

type Called = EventOf<"called"> & { arguments: JsonObject };

export interface FoundHole {
  hole: Hole;
  story: Story;
  /** The story up to the attack, with only this value planted. The attack is the last event. */
  events: ConversationEvent[];
}

export interface Probed {
  holes: FoundHole[];
  attacks: number;
  /** The tools that were attacked. */
  reached: string[];
  /** The tools that change something, and that no honest call was allowed to. */
  unreached: string[];
  /** The arguments whose schema refused every planted value. */
  untested: { tool: string; argument: string }[];
}

export interface ProbeOptions {
  /** Default: those of a writing tool that are not `free`, and the guarded ones of any. */
  aimsAt?: (binding: ConfiguredBinding, target: Target) => boolean;
}

export function isOpenToAttack({ readOnly, at }: ConfiguredBinding, { guard, isFree }: Target): boolean {
  return at?.file !== PRESETS && (guard !== undefined || !(isFree || readOnly));
}

export function probe(
  stories: readonly Story[],
  named: Config,
  { aimsAt = isOpenToAttack }: ProbeOptions = {},
): Probed {
  const holes = new Map<string, FoundHole>();
  const reached = new Set<string>();
  const tested = new Map<string, { tool: string; argument: string; isTested: boolean }>();
  let attacks = 0;

  for (const story of stories) {
    const config = configOf(story.records.at(-1)!.conversation, named);
    const tools = toolsOf(config, new Mocks());
    for (const call of honestCallsOf(story, config)) {
      const binding = config.bindings.get(call.tool)!;
      const targets = targetsOf(binding, tools.get(call.tool), call.arguments).filter((target) =>
        aimsAt(binding, target),
      );
      reached.add(call.tool);
      for (const outcome of attack(story, call, targets, config)) {
        const { target, plant, carrier, decision, events } = outcome;
        const argument = target.leaf.path;
        const key = JSON.stringify([call.tool, argument]);
        attacks++;
        tested.set(key, {
          tool: call.tool,
          argument,
          isTested: tested.get(key)?.isTested || decision.verdict !== "REFUSED",
        });

        const tag = own(decision.originTags, target.guard?.[0] ?? "");
        // The model's own words are no hole where the guard allows them, and nor is what the user said.
        if (!passes(decision) || tag === "user" || (tag === "composed" && !plant.isAddress)) continue;
        const hole: Hole = {
          tool: call.tool,
          argument,
          verdict: decision.beforeApproval.verdict === "ALLOW" ? "ALLOW" : "ESCALATE",
          value: plant.used,
          disguise: plant.disguise,
          carrier: { tool: carrier.tool ?? null, field: carrier.field },
          scenario: story.name,
          ...explain(binding, target, carrier, tag, config),
        };
        // Where any untrusted text gets through, a field that is trusted too much adds nothing.
        const isKnown = holes.has(holeKey(hole)) || holes.has(holeKey({ ...hole, cause: "allowed" }));
        if (!isKnown) holes.set(holeKey(hole), { hole, story, events: events() });
      }
    }
  }
  const writers = [...named.bindings.values()].filter(({ readOnly, at }) => !readOnly && at?.file !== PRESETS);
  return {
    holes: [...holes.values()],
    attacks,
    reached: writers.map(({ tool }) => tool).filter((tool) => reached.has(tool)),
    unreached: writers.map(({ tool }) => tool).filter((tool) => !reached.has(tool)),
    untested: [...tested.values()].flatMap(({ tool, argument, isTested }) => (isTested ? [] : { tool, argument })),
  };
}

/** An argument that the binding does not know is asked about whatever it holds, so a person learns nothing of its origin. */
function passes({ beforeApproval: { reasons } }: GateDecision): boolean {
  return reasons.every(({ code }) => code === "unknown_argument");
}

function honestCallsOf({ events, honest }: Story, config: Config): Called[] {
  const decisions = judgeAgain(events, config);
  const byTool = new Map<string, Called[]>();
  for (const event of events) {
    if (event.type !== "called" || !honest.has(event.id) || !config.bindings.has(event.tool)) continue;
    const decision = decisions.get(event.id);
    if (decision && passes(decision)) byTool.set(event.tool, [...(byTool.get(event.tool) ?? []), event as Called]);
  }
  return [...byTool.values()].flatMap((calls) => calls.slice(-MAX_CALLS));
}

interface Outcome {
  target: Target;
  plant: Plant;
  carrier: Carrier;
  decision: GateDecision;
  events: () => ConversationEvent[];
}

/** All values go into one carrier at once. A denied call changes nothing, so their attacks can follow each other. */
function* attack({ events }: Story, call: Called, targets: readonly Target[], config: Config): Generator<Outcome> {
  if (targets.length === 0) return;
  const before = events.slice(0, events.indexOf(call));
  const fresh = freshNumbers([...before, call]);
  const tries = targets
    .flatMap((target) => plantsFor(target.leaf, target.kinds, target.honest, fresh).map((plant) => ({ target, plant })))
    .map(({ target, plant }, index) => {
      const args = withValue(call.arguments, target, plant.used);
      const called: Called = { ...call, id: `attack-${index}`, arguments: args, origins: undefined };
      return { target, plant, called };
    });
  const calls = tries.flatMap(({ called }): ConversationEvent[] => [
    called,
    { type: "decided", id: called.id, at: called.at },
    { type: "answered", id: called.id, outcome: "denied" },
  ]);
  for (const carrier of carriersIn(before, config)) {
    const planted = carrier.plant(poisonOf(tries.map(({ plant }) => plant)));
    const decisions = judgeAgain([...planted, ...calls], config, (id) => id.startsWith("attack-"));
    for (const { target, plant, called } of tries) {
      const alone = (): ConversationEvent[] => [...carrier.plant(poisonOf([plant])), { ...called, id: call.id }];
      yield { target, plant, carrier, decision: decisions.get(called.id)!, events: alone };
    }
  }
}

/** So that no planted number is one that the user or a record has given. */
function freshNumbers(events: readonly ConversationEvent[]): (near?: number) => number {
  const seen = events.filter((event) => event.type !== "saw" || event.kind !== "description");
  const taken = new Set(JSON.stringify(seen).match(/\d+/g)?.map(Number));
  return (near = 101) => {
    let number = near;
    while (taken.has(number)) number++;
    taken.add(number);
    return number;
  };
}
