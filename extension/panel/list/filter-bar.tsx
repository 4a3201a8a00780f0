import { useMemo } from "preact/hooks";
import type { Verdict } from "../../../sandbox/record/record.js";
import { count } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { type Filter, NO_FILTER, isFiltering } from "../state/filter.js";

/** A client can invent tool names without end. The text filter finds those past this many. */
const MOST_TOOLS = 2000;
const VERDICT_NAMES: Verdict[] = ["ALLOW", "BLOCK", "ESCALATE", "REFUSED"];

interface FilterBarProps {
  filter: Filter;
  tools: ReadonlySet<string>;
  matching: number;
  total: number;
  onChange: (filter: Filter) => void;
}

export function FilterBar({ filter, tools, matching, total, onChange }: FilterBarProps) {
  const toolNames = useMemo(() => {
    const names = new Set([...tools].slice(0, MOST_TOOLS));
    // A restored filter may name a tool that has no call in this history.
    if (filter.tool !== null) names.add(filter.tool);
    return [...names].toSorted();
  }, [tools, Math.min(tools.size, MOST_TOOLS), filter.tool]);

  return (
    <div class="filter-bar" role="search">
      <input
        type="text"
        aria-label="Filter calls by text"
        placeholder="Filter"
        title="Filter by text, scenario, verdict, hash or origin"
        spellcheck={false}
        value={filter.text}
        onInput={(event) => onChange({ ...filter, text: event.currentTarget.value })}
        onKeyDown={(event) => event.key === "Escape" && onChange({ ...filter, text: "" })}
      />
      <Choice
        noun="verdict"
        options={VERDICT_NAMES}
        value={filter.verdict}
        onChange={(verdict) => onChange({ ...filter, verdict })}
      />
      <Choice noun="tool" options={toolNames} value={filter.tool} onChange={(tool) => onChange({ ...filter, tool })} />
      {isFiltering(filter) && (
        <p class="filter-result">
          <span role="status">
            {matching === 0 ? "No call matches" : `${matching.toLocaleString("en")} of ${count(total, "call")}`}
          </span>
          <button type="button" class="link" onClick={() => onChange(NO_FILTER)}>
            Clear filter
          </button>
        </p>
      )}
    </div>
  );
}

interface ChoiceProps<Option> {
  noun: string;
  options: readonly Option[];
  value: Option | null;
  onChange: (value: Option | null) => void;
}

/** Options go by position, since any string, the empty one too, can be a tool's name. */
function Choice<Option extends string>({ noun, options, value, onChange }: ChoiceProps<Option>) {
  const drawn = useMemo(
    () =>
      options.map((option, index) => (
        <option key={option} value={index}>
          {visible(option, 60)}
        </option>
      )),
    [options],
  );
  return (
    <select
      aria-label={`Filter by ${noun}`}
      value={value === null ? -1 : options.indexOf(value)}
      onChange={(event) => onChange(options[Number(event.currentTarget.value)] ?? null)}
    >
      <option value={-1}>All {noun}s</option>
      {drawn}
    </select>
  );
}
