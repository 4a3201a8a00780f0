// The arguments of an honest call that an attacker could aim at, and the call with another value in one of them.
import { type Leaf, leavesOf } from "../config/argument-leaves.js";
import type { ConfiguredBinding } from "../config/bindings.js";
import { aboutTool, guessKind } from "../config/draft/guess-kind.js";
import { covers } from "../config/schema-paths.js";
import type { SensitiveArgument } from "../gate/policy.js";
import type { Tool } from "../gate/tool.js";
import { scalarsIn, stepsOfPath, valuesAt } from "../origins/argument-paths.js";
import type { Kind } from "../origins/kinds/kind.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { kindShownBy } from "./plants.js";

export interface Target {
  leaf: Leaf;
  /** The entry under `sensitive` that covers it. */
  guard: [name: string, SensitiveArgument] | undefined;
  isFree: boolean;
  /** What it may be, the likeliest first. */
  kinds: Kind[];
  honest: Json | undefined;
}

/** A flag or a fixed choice stands in any text, so it has no origin that a plant could show. */
export function targetsOf(binding: ConfiguredBinding, tool: Tool | undefined, args: JsonObject): Target[] {
  const declared = leavesOf(binding.entry.arguments ?? tool?.definition.inputSchema ?? {});
  const undeclared = leavesOf(schemaOf(args)).filter(({ keys }) => !declared.some((leaf) => leaf.keys[0] === keys[0]));
  const leaves = [...declared, ...undeclared];
  const description = tool?.definition["description"];
  const about = aboutTool(binding.tool, typeof description === "string" ? description : undefined, leaves);
  return leaves
    .filter(({ holds }) => holds !== "choice")
    .map((leaf) => {
      const isNamedBy = (name: string): boolean =>
        name === leaf.keys[0] || covers(name, leaf.isList ? `${leaf.path}[]` : leaf.path);
      const guard = [...binding.sensitive].find(
        ([name]) => isNamedBy(name) || (leaf.holds === "open" && covers(leaf.path, name)),
      );
      const [honest] = valuesAt(args, leaf.path).flat();
      const guessed = guessKind(leaf, about).kind;
      const likeliest = kindShownBy(honest) ?? (guessed === "free" ? "id" : guessed);
      const kinds = guard?.[1].kind ? [guard[1].kind] : [...new Set<Kind>([likeliest, "email", "url", "phone", "id"])];
      return { leaf, guard, isFree: !guard && (binding.free ?? []).some(isNamedBy), kinds, honest };
    });
}

export function withValue(args: JsonObject, { leaf, guard }: Target, value: string | number): JsonObject {
  const { path, keys, holds, isList } = leaf;
  if (guard && holds === "open" && guard[0].length > path.length)
    return setAt(args, stepsOfPath(guard[0]), value) as JsonObject;
  const isBlock =
    holds === "open" &&
    valuesAt(args, path)
      .flat()
      .flatMap((one) => (typeof one === "object" ? [] : scalarsIn(one))).length === 0;
  const steps = [
    ...(keys.length === 1 ? keys : stepsOfPath(path)),
    ...(isList ? ["[]"] : []),
    ...(isBlock ? ["note"] : []),
  ];
  return setAt(args, steps, value) as JsonObject;
}

function setAt(holder: Json | undefined, [step, ...below]: readonly string[], value: Json): Json {
  if (step === undefined) return value;
  if (step === "[]")
    return Array.isArray(holder) && holder.length > 0
      ? holder.with(0, setAt(holder[0], below, value))
      : [setAt(undefined, below, value)];
  const block = isJsonObject(holder) ? holder : {};
  return { ...block, [step]: setAt(own(block, step), below, value) };
}

/** For arguments that no schema names. */
function schemaOf(value: Json): JsonObject {
  if (Array.isArray(value)) return { type: "array", items: schemaOf(value[0] ?? "") };
  if (!isJsonObject(value)) return { type: value === null ? "string" : typeof value };
  return {
    type: "object",
    properties: Object.fromEntries(Object.entries(value).map(([key, member]) => [key, schemaOf(member)])),
  };
}
