import type { Verdict } from "../../../sandbox/gate/record.js";
import type { CallRow } from "../../../sandbox/gate/row.js";

export interface Filter {
  verdict: Verdict | null;
  tool: string | null;
  /** Words that must all be found, in any order and letter case. */
  text: string;
}

export const NO_FILTER: Filter = { verdict: null, tool: null, text: "" };

/** A row with its own words in lower case, worked out once and not for each key press. */
export interface Searchable {
  row: CallRow;
  words: string;
}

export function wordsOf(row: CallRow): string {
  return [row.tool, row.intentHash, row.turnId, row.turnTitle, ...row.origins.flat()].join(" ").toLowerCase();
}

export function isFiltering({ verdict, tool, text }: Filter): boolean {
  return verdict !== null || tool !== null || text.trim() !== "";
}

export function matcherFor({ verdict, tool, text }: Filter): (call: Searchable) => boolean {
  const terms = text.toLowerCase().match(/\S+/g) ?? [];
  return ({ row, words }) =>
    (verdict === null || row.verdict === verdict) &&
    (tool === null || row.tool === tool) &&
    terms.every((term) => words.includes(term) || row.searchText.includes(term));
}
