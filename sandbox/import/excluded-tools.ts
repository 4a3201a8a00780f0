// A tool that its client excludes gets no binding, so it is not listed, and a rule blocks it.
import type { ConfiguredRule } from "../config/bindings.js";
import { freeId } from "../config/draft/draft.js";
import { scalarText } from "../yaml/yaml-text.js";

/** A tool's name, or a test where the names are known only from the server's list. */
export type Exclusion = string | ((tool: string) => boolean);

const STEM = "excluded-";

export function isExcluded(tool: string, exclusions: readonly Exclusion[]): boolean {
  return exclusions.some((exclusion) => (typeof exclusion === "string" ? exclusion === tool : exclusion(tool)));
}

/** Those that an earlier import has blocked. */
export function blockedTools(rules: readonly ConfiguredRule[]): string[] {
  return rules.flatMap(({ id, verdict, when, tools = [] }) =>
    id.startsWith(STEM) && verdict === "BLOCK" && !when ? tools : [],
  );
}

/** As lines to put under `rules:`. */
export function blockingRule(server: string, tools: readonly string[], takenIds: readonly string[]): string {
  return [
    `- id: ${freeId(STEM + server, takenIds)}`,
    "  verdict: BLOCK",
    "  reason: The settings that this server was imported from exclude this tool.",
    "  tools:",
    ...tools.map((tool) => `    - ${scalarText(tool)}`),
  ].join("\n");
}
