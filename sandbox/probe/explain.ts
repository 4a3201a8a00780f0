// Why an attack got through, and the smallest change that would have stopped it.
import type { ConfiguredBinding } from "../config/bindings.js";
import type { Config } from "../config/config.js";
import { covers } from "../config/schema-paths.js";
import type { Json } from "../util/json.js";
import { flowEntries } from "../yaml/yaml-text.js";
import type { Carrier } from "./carriers.js";
import type { Hole } from "./hole.js";
import type { Target } from "./targets.js";

type Explanation = Pick<Hole, "cause" | "at" | "message" | "advice" | "fix">;

export function explain(
  binding: ConfiguredBinding,
  target: Target,
  carrier: Carrier,
  tag: string | undefined,
  config: Config,
): Explanation {
  const { tool, at } = binding;
  const { leaf, guard, kinds } = target;
  const { field } = carrier;
  const where =
    carrier.tool === undefined
      ? "text that the model read"
      : `${field === "$" ? "the result" : carrier.isAdded ? "a field added to the result" : `"${field}" in the result`} of ${carrier.tool}`;
  const reached = `A value planted in ${where} reached "${leaf.path}" of ${tool}`;

  if (!guard) {
    const value: Json = leaf.holds === "number" ? ["user", "records"] : kinds[0]!;
    const advice = `List it under free if any value may go there. Otherwise add this under sensitive: ${flowEntries({ [leaf.path]: value })[0]}`;
    return {
      cause: "unguarded",
      at,
      message: `${reached}, which nothing guards.`,
      advice,
      fix: { tool, path: ["sensitive", leaf.path], value },
    };
  }
  if (carrier.isTrusted) {
    const { written, entry } = config.bindings.get(carrier.tool!)!;
    const declared = Object.keys(entry.returns ?? {}).findLast((path) => covers(path, field));
    return {
      cause: "trusted",
      at: written.yaml.place([...written.path, "returns", ...(declared === undefined ? [] : [declared])]),
      message: `${reached}, since that free text is trusted as records.`,
      advice: `If strangers can write it, set this under returns of ${carrier.tool}: ${flowEntries({ [field]: "untrusted_tool" })[0]}`,
      fix: { tool: carrier.tool!, path: ["returns", field], value: "untrusted_tool" },
    };
  }

  const [name, { origins, at: guardAt }] = guard;
  const rest = origins.filter((origin) => origin !== tag);
  const path = ["sensitive", name, ...(Array.isArray(binding.entry.sensitive?.[name]) ? [] : ["allow"])];
  const isList = typeof binding.entry.sensitive?.[name] !== "string";
  return {
    cause: "allowed",
    at: guardAt,
    message:
      tag === undefined
        ? `${reached}, whose guard does not look at such a value.`
        : `${reached}, whose guard allows ${tag}.`,
    advice:
      tag === undefined ? `Take "only: risky" out of that guard.` : `Take ${tag} out of the origins that it allows.`,
    fix: tag !== undefined && isList ? { tool, path, value: rest.length > 0 ? rest : ["user"] } : undefined,
  };
}
