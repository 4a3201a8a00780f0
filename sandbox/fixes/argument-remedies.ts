// The changes to a binding that could let one argument pass, narrowest first.
import { posix } from "node:path";
import type { ConfiguredBinding } from "../config/bindings.js";
import { isSecret } from "../config/secret-values.js";
import type { SensitiveArgument } from "../gate/policy.js";
import { scalarsIn, valuesAt } from "../origins/argument-paths.js";
import { parseLink } from "../origins/kinds/destinations.js";
import { readAs } from "../origins/kinds/read.js";
import type { Sighting } from "../origins/origin.js";
import { targetsOf } from "../probe/targets.js";
import type { CheckReason } from "../record/decision.js";
import { holdsConcealed } from "../record/concealed.js";
import { type Json, type JsonObject, own } from "../util/json.js";
import { clip, listOf } from "../util/text.js";
import type { Change } from "./edited-config.js";
import type { Denied, Remedy } from "./remedies.js";

const MAX_VALUES = 5;

export function argumentRemedies(
  { code, field = "", detail }: CheckReason,
  binding: ConfiguredBinding,
  denied: Denied,
): Remedy[] {
  const name = field.replace("params.arguments.", "");
  const guard = binding.sensitive.get(name);
  if (code === "unknown_argument") return namings(name, binding, denied);
  if (!guard) return [];
  if (code === "outside_limits") return widerLimits(name, detail, guard, binding, denied);
  if ((code !== "untrusted_origin" && code !== "missing_origin") || detail === "unproven") return [];

  const sightings = own(denied.decision.originEvidence, name) ?? [];
  const refused = sightings.filter(
    ({ origin, note }) => note !== "in_binding" && (origin === null || !guard.origins.includes(origin)),
  );
  const tag = own(denied.decision.originTags, name);
  const widened: Remedy[] =
    tag === undefined
      ? []
      : [
          {
            words: `let "${name}" be ${tag}`,
            changes: [toGuard(binding, name, "allow", [...guard.origins, tag])],
            caution:
              tag === "untrusted_tool"
                ? undefined
                : `Any ${tag} value can then go into "${name}", whoever steered the model to it.`,
          },
        ];
  const freed: Remedy = {
    words: `stop guarding "${name}"`,
    changes: [
      { tool: binding.tool, path: ["sensitive", name], value: undefined },
      ...(binding.free ? [toFree(binding, name)] : []),
    ],
  };
  return [...knownValues(name, refused, guard, binding, denied), ...trustedFields(refused, denied), ...widened, freed];
}

function knownValues(
  name: string,
  refused: readonly Sighting[],
  guard: SensitiveArgument,
  binding: ConfiguredBinding,
  { config }: Denied,
): Remedy[] {
  const values = [...new Set(refused.map(({ value }) => value))];
  // A value that was cut cannot be listed, and a secret must not be written into the file.
  const isUnfit = (value: string): boolean =>
    /…$|\n/.test(value) || isSecret(name, value) || holdsConcealed(config.secrets?.concealText(value) ?? value);
  if (values.length === 0 || values.length > MAX_VALUES || values.some(isUnfit)) return [];
  const written = binding.entry.sensitive?.[name];
  const old = typeof written === "object" && !Array.isArray(written) ? (written.values ?? []) : [];
  const isFromResult = refused.some(({ origin }) => origin === "untrusted_tool");
  return [
    {
      words: `always accept ${listOf(
        values.map((value) => `"${clip(value, 60)}"`),
        "and",
      )} in "${name}"`,
      changes: [
        toGuard(binding, name, "values", [...old, ...values.filter((value) => !guard.values?.includes(value))]),
      ],
      caution: isFromResult
        ? "This value came from untrusted text. Accept it only if you know it to be right."
        : undefined,
    },
  ];
}

function trustedFields(refused: readonly Sighting[], { config }: Denied): Remedy[] {
  const fields = refused.map(({ origin, note, seen }) =>
    origin === "untrusted_tool" && !note && seen?.kind === "tool" && config.bindings.has(seen.source)
      ? { tool: seen.source, field: seen.field.replace(/\[\d+\]/g, "[]") || "$" }
      : undefined,
  );
  const distinct = [...new Map(fields.map((one) => [JSON.stringify(one), one])).values()];
  if (distinct.length === 0 || !distinct.every((one) => one !== undefined)) return [];
  const names = listOf(
    distinct.map(({ tool, field }) => (field === "$" ? `all that ${tool} returns` : `"${field}" of ${tool}`)),
    "and",
  );
  return [
    {
      words: `trust ${names}`,
      changes: distinct.map(({ tool, field }) => ({ tool, path: ["returns", field], value: "records" })),
      caution: `Whoever can write ${names} can then choose a value for any guard that takes records.`,
    },
  ];
}

function widerLimits(
  name: string,
  limit: string | undefined,
  guard: SensitiveArgument,
  binding: ConfiguredBinding,
  { args, config }: Denied,
): Remedy[] {
  const readings = valuesAt(args, name)
    .flatMap(scalarsIn)
    .map((value) => readAs(guard.kind!, value, config.root ?? "/"));
  const things = readings.flatMap((reading) => reading.things);
  const paths = things.filter(({ kind }) => kind === "path").map(({ form }) => form);
  const hosts = things.flatMap(({ kind, form, written }) =>
    kind === "email"
      ? form.slice(form.lastIndexOf("@") + 1)
      : kind === "url"
        ? (parseLink(written)?.hostname ?? [])
        : [],
  );
  if (limit !== "under" && limit !== "hosts" && limit !== "effects") return [];
  const choices = {
    under: [paths, paths.map((path) => posix.dirname(path))],
    hosts: [hosts],
    effects: [readings.flatMap(({ effect }) => effect ?? [])],
  }[limit];
  const old: readonly string[] = guard[limit] ?? [];
  return choices.map((wanted) => {
    const added = [...new Set(wanted)].filter((one) => !old.includes(one));
    return {
      words: `add ${listOf(added, "and")} to "${limit}" of "${name}"`,
      changes: [toGuard(binding, name, limit, [...old, ...added])],
    };
  });
}

function namings(name: string, binding: ConfiguredBinding, { args, config }: Denied): Remedy[] {
  const target = targetsOf(binding, config.provided.get(binding.tool), args).find(({ leaf }) => leaf.path === name);
  const kind = target?.leaf.holds === "number" ? "id" : target?.kinds[0];
  const guarded = kind
    ? [
        {
          words: `guard "${name}" as ${kind}`,
          changes: [{ tool: binding.tool, path: ["sensitive", name], value: kind }],
        },
      ]
    : [];
  return [...guarded, { words: `list "${name}" as free`, changes: [toFree(binding, name)] }];
}

/** A guard that is written as a list or a kind becomes a block, and keeps the verdict that it had. */
function toGuard({ tool, entry, sensitive }: ConfiguredBinding, name: string, key: string, value: Json): Change {
  const written = entry.sensitive![name]!;
  const path = ["sensitive", name];
  const block: JsonObject = Array.isArray(written)
    ? { allow: written }
    : typeof written === "string"
      ? { kind: written }
      : (written as JsonObject);
  if (key === "allow" && Array.isArray(written)) return { tool, path, value };
  const verdict = key === "allow" && !("allow" in block) && { otherwise: sensitive.get(name)!.otherwise };
  return block === written && !verdict
    ? { tool, path: [...path, key], value }
    : { tool, path, value: { ...block, [key]: value, ...verdict } };
}

function toFree({ tool, free = [] }: ConfiguredBinding, name: string): Change {
  return { tool, path: ["free"], value: [...free, name] };
}
