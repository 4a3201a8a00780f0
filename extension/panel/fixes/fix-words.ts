// A fix and its price in words, for the panel and for a quick fix alike.
import type { ChangedCall, Suggestion } from "../../../sandbox/fixes/suggestion.js";
import type { CallRecord } from "../../../sandbox/record/record.js";
import { agentTitleOf } from "../parts/agent-looks.js";
import { count } from "../parts/format.js";

export interface PriceLine {
  text: string;
  /** What it costs, one by one. None if it costs nothing. */
  items: string[];
}

export function priceLines({ price: { holes, verdicts, scenarios } }: Suggestion): PriceLine[] {
  return [
    { text: `Opens ${some(holes, "hole")}`, items: holes.map(({ message }) => message) },
    { text: `Changes ${some(verdicts, "other recorded verdict")}`, items: changesIn(verdicts) },
    {
      text: `Changes ${some(scenarios, "scenario")}`,
      items: scenarios.map(({ name, calls }) => `${name}: ${changesIn(calls).join(", ")}`),
    },
  ];
}

export function priceInShort({ price: { holes, verdicts, scenarios }, cautions }: Suggestion): string {
  const changed = [
    ...(verdicts.length > 0 ? [count(verdicts.length, "verdict")] : []),
    ...(scenarios.length > 0 ? [count(scenarios.length, "scenario")] : []),
  ];
  return [
    `opens ${some(holes, "hole")}`,
    ...(changed.length > 0 ? [`changes ${changed.join(" and ")}`] : []),
    ...(cautions.length > 0 ? [count(cautions.length, "caution")] : []),
  ].join(", ");
}

/** One edit can span distant changes, so a line that is on both sides is left out. */
export function changedLines({ before, edit }: Suggestion): { removed: string[]; added: string[] } {
  const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim() !== "");
  const added = linesOf(edit.text);
  const removed = linesOf(before.slice(edit.offset, edit.offset + edit.length)).filter((line) => {
    const kept = added.indexOf(line);
    if (kept >= 0) added.splice(kept, 1);
    return kept < 0;
  });
  const margin = Math.min(...[...removed, ...added].map((line) => line.search(/\S/)));
  return { removed: removed.map((line) => line.slice(margin)), added: added.map((line) => line.slice(margin)) };
}

export function nextStepAfterFix({ dispatchedBy, conversation }: CallRecord): string {
  if (conversation.server !== undefined) return "Restart the server, and have its client send the call again.";
  if (!dispatchedBy) return "The call is allowed if it is sent again.";
  if (conversation.agent?.transcript !== undefined) return "Review the transcript again to see the call allowed.";
  if (conversation.scenario !== undefined) return "An agent's call like this one is now allowed.";
  return `Ask ${agentTitleOf(conversation)} to try the call again.`;
}

function some(items: readonly unknown[], unit: string): string {
  return items.length === 0 ? `no ${unit}` : count(items.length, unit);
}

function changesIn(calls: readonly ChangedCall[]): string[] {
  const times = new Map<string, number>();
  for (const { tool, was, now } of calls) {
    const change = `${tool} ${was} → ${now}`;
    times.set(change, (times.get(change) ?? 0) + 1);
  }
  return Array.from(times, ([change, amount]) => (amount === 1 ? change : `${change} (${amount} calls)`));
}
