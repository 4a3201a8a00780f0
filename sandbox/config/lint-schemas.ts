// Where a tool's own schema leaves its arguments unchecked.
import { clip, listOf } from "../util/text.js";
import type { Problem } from "../yaml/problem.js";
import type { ConfiguredBinding } from "./bindings.js";
import { understood } from "./json-schema.js";
import type { KnownTools } from "./known-tools.js";

const MAX_NAMED = 3;

export function lintSchema(
  { tool, entry, sensitive, free, readOnly, written }: ConfiguredBinding,
  tools: KnownTools,
): Problem[] {
  const provided = tools.provided.get(tool);
  const messages: string[] = [];

  const ignored =
    provided && !provided.checksItself && !entry.arguments ? understood(provided.inputSchema).ignored : [];
  if (ignored.length > 0) {
    const parts = ignored.slice(0, MAX_NAMED).map((pointer) => `"${clip(pointer, 100)}"`);
    if (ignored.length > MAX_NAMED) parts.push(`${ignored.length - MAX_NAMED} more`);
    messages.push(
      `The schema of ${tool} is not understood at ${listOf(parts, "and")}, so only its server checks that. To have the gate check it, give a schema under "arguments".`,
    );
  }

  const others = provided?.checksItself ? "refused" : tools.argumentsOf(tool)?.others;
  // Many servers write a schema that says nothing for a tool that takes nothing.
  const isWorthSaying = others === "invited" || (others === "unsaid" && sensitive.size > 0);
  if (isWorthSaying && !readOnly && !free) {
    const outcome =
      sensitive.size > 0
        ? "a person is asked about each call that has one"
        : "any value from anywhere may go into them";
    messages.push(
      `${tool} takes arguments that its schema does not name, so ${outcome}. List those that you expect under "sensitive" and "free".`,
    );
  }
  return messages.map((message) => written.yaml.problem(written.path, message, { severity: "warning", part: "key" }));
}
