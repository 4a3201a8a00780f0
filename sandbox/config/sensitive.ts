// One entry under `sensitive:`, in any of its three forms.
import { domainToASCII } from "node:url";
import type { SensitiveArgument } from "../gate/policy.js";
import type { Kind } from "../origins/kinds/kind.js";
import type { OriginTag } from "../origins/origin.js";
import { KINDS_WITH_RISKS } from "../origins/risks/risks.js";
import { listOf } from "../util/text.js";
import type { Problem } from "../yaml/problem.js";
import type { Locator, Path } from "../yaml/yaml-file.js";
import type { SensitiveEntry } from "./config-schema.js";

const ALL_BUT_UNTRUSTED: readonly OriginTag[] = ["user", "records", "named_source", "listed", "composed"];

/** A limit on any other kind would look like protection, and give none. */
const KINDS_BY_LIMIT: Record<"only" | "under" | "hosts" | "effects", readonly Kind[]> = {
  only: KINDS_WITH_RISKS,
  under: ["path"],
  hosts: ["url", "email", "command", "code", "text"],
  effects: ["command", "sql"],
};

export function buildSensitive(
  given: SensitiveEntry,
  { yaml, path }: { yaml: Locator; path: Path },
  problems: Problem[],
): SensitiveArgument {
  const entry = Array.isArray(given) ? { allow: given } : typeof given === "string" ? { kind: given } : given;
  const { kind, allow, values, only, under, hosts, effects, otherwise = allow ? "BLOCK" : "ESCALATE" } = entry;
  const complain = (message: string, ...below: string[]): void =>
    void problems.push(yaml.problem([...path, ...below], message, { part: "key" }));

  if (!kind && !allow) complain('This argument needs a "kind", or the origins to "allow".');
  if (!kind && allow?.includes("listed"))
    complain('Only an argument with a "kind" can be listed. Give it one, such as id.');
  for (const [limit, kinds] of Object.entries(KINDS_BY_LIMIT)) {
    if (limit in entry && !(kind && kinds.includes(kind)))
      complain(`"${limit}" needs the kind ${listOf(kinds, "or")}.`, limit);
  }
  // As a parsed link spells its host.
  const asciiHosts = hosts?.map((host) => host.replace(/[^*.].*/, (name) => domainToASCII(name) || name));
  return {
    origins: allow ?? ALL_BUT_UNTRUSTED,
    kind,
    values: values?.map(String),
    onlyRisky: only && true,
    under,
    hosts: asciiHosts,
    effects,
    otherwise,
    at: yaml.place(path),
  };
}
