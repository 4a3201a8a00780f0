// Does an argument stay where its binding lets it go, whatever its origin? And does the binding know every argument?
import type { ArgumentsSchema } from "../../guard/arguments.js";
import { pathsNotCovered, scalarsIn, valuesAt } from "../../origins/argument-paths.js";
import { parseLink } from "../../origins/kinds/destinations.js";
import type { Reading, Thing } from "../../origins/kinds/kind.js";
import { isUnder } from "../../origins/kinds/path.js";
import { readAs } from "../../origins/kinds/read.js";
import { changesGate } from "../../origins/risks/gate-files.js";
import { textsAs } from "../../origins/risks/risks.js";
import type { CheckReason } from "../../record/decision.js";
import type { CheckPart } from "../../record/record.js";
import type { JsonObject } from "../../util/json.js";
import { listOf, quoteName } from "../../util/text.js";
import type { Binding, Policy, SensitiveArgument } from "../policy.js";
import type { Tool } from "../tool.js";
import { type CheckResult, argumentField } from "./check.js";

const MAX_NAMED = 5;

export interface NamingSchema extends ArgumentsSchema {
  /** The arguments that it names. Set only if it takes others too. */
  namedArguments?: readonly string[];
}

/** Undefined if all is well: this check is listed only when it fails. */
export function checkLimits(
  args: JsonObject,
  binding: Binding,
  tool: Tool | undefined,
  { root = "/", agent }: Pick<Policy, "root" | "agent">,
): CheckResult | undefined {
  const reasons: CheckReason[] = [];
  const parts: CheckPart[] = [];
  const fail = (name: string, reason: Omit<CheckReason, "field">, at = binding.at): void => {
    reasons.push({ ...reason, field: argumentField(name) });
    parts.push({ name, status: "failed", detail: reason.message, at });
  };

  for (const [name, sensitive] of binding.sensitive) {
    const { kind, under, hosts, effects, otherwise, at } = sensitive;
    const changesOurs = (text: string): boolean => changesGate(kind!, text, root, agent!.ownFiles);
    if (agent && kind && !binding.readOnly && textsAs(kind, valuesAt(args, name)).some(changesOurs)) {
      const message = `Argument ${quoteName(name)} changes Gatehouse's own files or hooks, or answers in a person's place.`;
      fail(name, { code: "changes_gate", verdict: "ESCALATE", message }, at);
    }
    if (!kind || !(under ?? hosts ?? effects)) continue;
    const readings = valuesAt(args, name)
      .flatMap(scalarsIn)
      .map((value) => readAs(kind, value, root));
    const [detail, what] = readings.map((reading) => limitPassed(reading, sensitive, root)).find(Boolean) ?? [];
    if (what)
      fail(
        name,
        { code: "outside_limits", verdict: otherwise, detail, message: `Argument ${quoteName(name)} ${what}.` },
        at,
      );
  }
  for (const name of unknownArguments(args, binding, tool).slice(0, MAX_NAMED)) {
    const message = `Argument ${quoteName(name)} is one that the binding does not know, so nothing has checked it.`;
    fail(name, { code: "unknown_argument", verdict: "ESCALATE", message });
  }
  const deciding = Math.max(
    0,
    reasons.findIndex(({ verdict }) => verdict === "BLOCK"),
  );
  return reasons.length > 0 ? { reasons, parts, at: parts[deciding]?.at } : undefined;
}

function limitPassed(
  { things, effect }: Reading,
  { under, hosts, effects }: SensitiveArgument,
  root: string,
): [string, string] | undefined {
  if (effects && effect && !effects.includes(effect)) {
    const does = effect === "destroy" ? "may destroy something" : `${effect}s`;
    return ["effects", `${does}, and the binding only lets it ${listOf(effects, "or")}`];
  }
  const isInside = ({ kind, form, isUnsure }: Thing): boolean =>
    kind !== "path" || (!isUnsure && !/[$`]/.test(form) && (under ?? []).some((folder) => isUnder(form, folder, root)));
  if (under && !things.every((thing) => isInside(thing) && (thing.kind !== "url" || effect !== undefined)))
    return ["under", "lands outside the folders that the binding allows"];
  if (hosts && !things.every((thing) => isAtHost(thing, hosts, effect !== undefined)))
    return ["hosts", "names a host that the binding does not allow"];
  return undefined;
}

/** `*.example.com` is every host below that one, and not that one itself. */
function isAtHost(
  { kind, form, written, isUnsure, inLine }: Thing,
  hosts: readonly string[],
  isCommand: boolean,
): boolean {
  if (kind !== "url" && kind !== "email") return isCommand || inLine !== undefined || kind === "phrase";
  const host =
    kind === "email" ? form.slice(form.lastIndexOf("@") + 1) : parseLink(written)?.hostname.replace(/\.$/, "");
  const matches = (pattern: string): boolean =>
    pattern.startsWith("*.") ? (host?.endsWith(pattern.slice(1)) ?? false) : host === pattern;
  return !isUnsure && hosts.some(matches);
}

/** A binding with `free` has named them all. Any other is taken to know those that its tool's schema named at first. */
function unknownArguments(
  args: JsonObject,
  { free, sensitive, readOnly, argumentsSchema }: Binding,
  tool: Tool | undefined,
): string[] {
  if (free) return pathsNotCovered(args, [...free, ...sensitive.keys()]);
  const schema: NamingSchema | undefined = argumentsSchema ?? tool?.argumentsSchema;
  const [added, named] = [tool?.addedArguments, readOnly ? undefined : schema?.namedArguments];
  if (sensitive.size === 0 || !(added ?? named)) return [];
  const unknown = Object.entries(args).filter(([name]) => added?.includes(name) || named?.includes(name) === false);
  return pathsNotCovered(Object.fromEntries(unknown), [...sensitive.keys()]);
}
