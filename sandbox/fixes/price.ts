// What a change to the configuration lets through, besides the call that it is for.
import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.js";
import { covers } from "../config/schema-paths.js";
import { configOf } from "../history/config-of.js";
import { judgeAgain } from "../history/judge-again.js";
import type { Past } from "../history/past.js";
import { type Hole, holeKey } from "../probe/hole.js";
import { type ProbeOptions, isOpenToAttack, probe } from "../probe/probe.js";
import type { Story } from "../probe/story.js";
import type { Verdict } from "../record/record.js";
import type { ChangedCall, Price } from "./suggestion.js";

type Recorded = Pick<Past, "records" | "events">;

export interface Evidence {
  /** The denied call's conversation, in which that call is the one honest call. */
  story: Story;
  /** Other recorded conversations under the same configuration. */
  others: readonly Recorded[];
  scenarios: readonly Story[];
}

/** Works out once how things stand under `old`, and gives the way to price any change against that. */
export function pricing({ story, others, scenarios }: Evidence, old: Config): (changed: Config) => Price {
  const stories = [...scenarios, story];
  const before = new Map([...stories, ...others].map((past) => [past, verdictsOf(past, old)]));
  const asApplied = configOf(story.records.at(-1)!.conversation, old);
  const aimsAt: ProbeOptions["aimsAt"] = (binding, target) => {
    const was = asApplied.bindings.get(binding.tool);
    const isNamed = (names: Iterable<string> = []): boolean =>
      [...names].some((name) => covers(name, target.leaf.path));
    // To call an argument free hides its hole from a probe, and does not close it.
    const isNewlyOpen =
      !target.guard && (isNamed(was?.sensitive.keys()) || (target.isFree && was !== undefined && !isNamed(was.free)));
    // An agent's own tool has no schema, and its preset leaves the other arguments alone on purpose.
    const isPresetsChoice = asApplied.agent !== undefined && !target.guard && was?.entry.server === undefined;
    return isNewlyOpen || (isOpenToAttack(binding, target) && !isPresetsChoice);
  };
  const holesIn = (some: readonly Story[], config: Config): Hole[] =>
    probe(some, config, { aimsAt }).holes.map(({ hole }) => hole);

  return (changed) => {
    const changesIn = (past: Recorded): ChangedCall[] => {
      const [was, now] = [before.get(past)!, verdictsOf(past, changed)];
      return past.records.flatMap(({ id, tool }) =>
        was.get(id) === now.get(id) || (past === story && story.honest.has(id))
          ? []
          : { id, tool, was: was.get(id)!, now: now.get(id)! },
      );
    };
    const tools = toolsTouched(story, old, changed);
    const touched = stories.filter(({ records }) => records.some(({ tool }) => tools.has(tool)));
    const holes = holesIn(touched, changed);
    const keyOf = (hole: Hole): string => hole.verdict + holeKey(hole);
    const known = new Set((holes.length > 0 ? holesIn(stories, old) : []).map(keyOf));
    return {
      verdicts: [story, ...others].flatMap(changesIn),
      scenarios: scenarios
        .map((one) => ({ name: one.name, file: one.file, calls: changesIn(one) }))
        .filter(({ calls }) => calls.length > 0),
      holes: holes.filter((hole) => !known.has(keyOf(hole))),
    };
  };
}

/** A suggestion changes a rule only for the denied call's tool, so a story with none of these has no new hole. */
function toolsTouched({ records, honest }: Story, old: Config, changed: Config): Set<string> {
  const isAttested = ({ host }: Config, channel = ""): boolean => host.channels.includes(channel);
  const differing = [...changed.bindings.values()].filter(
    ({ tool, entry, channel }) =>
      !isDeepStrictEqual(entry, old.bindings.get(tool)?.entry) ||
      isAttested(old, channel) !== isAttested(changed, channel),
  );
  return new Set([...differing, ...records.filter(({ id }) => honest.has(id))].map(({ tool }) => tool));
}

/** What the configuration says, whatever a person has answered. */
function verdictsOf({ records, events }: Recorded, config: Config): Map<string, Verdict> {
  const decisions = judgeAgain(events, configOf(records.at(-1)!.conversation, config));
  return new Map(Array.from(decisions, ([id, { beforeApproval }]) => [id, beforeApproval.verdict]));
}
