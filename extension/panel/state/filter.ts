import type { Verdict } from "../../../sandbox/record/record.js";
import type { CallRow } from "../../../sandbox/record/row.js";
import { UNVERIFIED, cautionsOf, outcomeOf } from "../parts/call-looks.js";

export interface Filter {
  verdict: Verdict | null;
  tool: string | null;
  /** Words that must all be found, in any order and letter case. */
  text: string;
}

export const NO_FILTER: Filter = { verdict: null, tool: null, text: "" };

/** What a filter looks at, worked out once and not for each key press. */
export interface Searchable {
  verdict: CallRow["verdict"];
  tool: string;
  /** In lower case. */
  words: string;
}

export function searchableOf(row: CallRow): Searchable {
  const { verdict, tool, intentHash, turnId, turnTitle, origins, searchText, conversation } = row;
  const { label, scenario, agent, id } = conversation;
  const names = [label, scenario?.replace(/^.*[\\/]|\.scenario\.ya?ml$/g, ""), agent && id];
  const badges = [outcomeOf(row), ...cautionsOf(row), ...(row.unverified ? [UNVERIFIED] : [])].map(
    (look) => look.label,
  );
  const words = [...names, verdict, ...badges, tool, intentHash, turnId, turnTitle, ...origins.flat(), searchText];
  return { verdict, tool, words: words.join(" ").toLowerCase() };
}

export function isFiltering({ verdict, tool, text }: Filter): boolean {
  return verdict !== null || tool !== null || text.trim() !== "";
}

export function matcherFor({ verdict, tool, text }: Filter): (call: Searchable) => boolean {
  const terms = text.toLowerCase().match(/\S+/g) ?? [];
  return (call) => {
    if ((verdict !== null && call.verdict !== verdict) || (tool !== null && call.tool !== tool)) return false;
    for (const term of terms) if (!call.words.includes(term)) return false;
    return true;
  };
}
