// For one reason of a denial: the changes that could lift it, narrowest first. Whether one does is found by trying it.
import type { ConfiguredBinding } from "../config/bindings.js";
import type { Config } from "../config/config.js";
import { draftBinding, freeId } from "../config/draft/draft.js";
import { providedTools } from "../config/known-tools.js";
import type { GateDecision } from "../gate/decide.js";
import type { CheckReason } from "../record/decision.js";
import type { Json, JsonObject } from "../util/json.js";
import { YamlFile } from "../yaml/yaml-file.js";
import { argumentRemedies } from "./argument-remedies.js";
import type { Change } from "./edited-config.js";

const MAX_COMPARED = 300;

export interface Remedy {
  /** What it does, starting with a verb in lower case. */
  words: string;
  changes: Change[];
  /** What a person has to know that no probe can show. */
  caution?: string;
}

export interface Denied {
  tool: string;
  args: JsonObject;
  decision: GateDecision;
  /** With the presets under it, for an agent's call. */
  config: Config;
  binding: ConfiguredBinding | undefined;
}

export function remediesFor(reason: CheckReason, denied: Denied): Remedy[] {
  const { tool, config, binding } = denied;
  if (!binding) return reason.code === "MCP_TOOL_NOT_BOUND" ? bindings(denied) : [];
  switch (reason.code) {
    case "missing_attestation": {
      const { channel = "" } = binding;
      const caution = `The host will attest every call on ${channel}, so only the origins and the rules still guard them.`;
      const changes: Change[] = [{ top: true, path: ["host", "channels"], value: [...config.host.channels, channel] }];
      return config.host.channels.includes(channel)
        ? []
        : [{ words: `have the host attest ${channel}`, changes, caution }];
    }
    case "no_rule_matched":
      return scopesOf(denied).map(({ words, when }) => ({
        words: `allow ${words}`,
        changes: [allowRule(tool, when, config)],
      }));
    case "rule_blocked":
    case "rule_escalated":
      return exceptions(reason.detail ?? "", denied);
    case "private_data":
      return reason.detail === "unproven" ? [] : notPublic(binding, denied);
    default:
      return argumentRemedies(reason, binding, denied);
  }
}

/** The calls that are like this one, from the fewest to all of its tool's. */
function scopesOf({ tool, args, binding, decision }: Denied): { words: string; when?: string }[] {
  const compared = Object.entries(args).filter(([, value]) => JSON.stringify(value).length <= MAX_COMPARED);
  const isWhole = (binding?.consequential ?? []).every(
    (name) => !(name in args) || compared.some(([kept]) => kept === name),
  );
  const equalities = compared.map(([name, value]) =>
    /^[A-Za-z_]\w*$/.test(name) && !/^(?:in|null|true|false)$/.test(name)
      ? `has(args.${name}) && args.${name} == ${celOf(value)}`
      : `${celOf(name)} in args && args[${celOf(name)}] == ${celOf(value)}`,
  );
  // An optional placeholder holds only the start of its value.
  const target =
    /\{[^}]*[^?]\}/.test(binding?.target ?? "") && !binding?.target.includes("?}")
      ? decision.captured?.intent.action.resource
      : undefined;
  return [
    ...(isWhole && equalities.length > 0
      ? [{ words: `${tool} with these arguments`, when: equalities.join(" && ") }]
      : []),
    ...(target === undefined ? [] : [{ words: `${tool} on ${target}`, when: `target == ${celOf(target)}` }]),
    { words: `every call to ${tool}` },
  ];
}

function exceptions(id: string, denied: Denied): Remedy[] {
  const { tool, config } = denied;
  const rule = config.rules.find((candidate) => candidate.id === id);
  if (!rule) return [];
  const isOnlyTool = rule.tools?.length === 1 && rule.tools[0] === tool;
  return scopesOf(denied).map(({ words, when }) => {
    const others = rule.tools?.filter((name) => name !== tool) ?? [];
    const isListed = when === undefined && others.length > 0 && others.length < rule.tools!.length;
    const exception = [...(isOnlyTool ? [] : [`tool == ${celOf(tool)}`]), ...(when ? [when] : [])].join(" && ");
    const change = isListed
      ? { path: ["tools"], value: others }
      : { path: ["when"], value: unless(rule.when?.source, exception) };
    const caution =
      when === undefined ? `Nothing that the rule "${id}" stopped is stopped for ${tool} any more.` : undefined;
    return { words: `leave ${words} out of the rule "${id}"`, changes: [{ rule: id, ...change }], caution };
  });
}

function notPublic({ entry }: ConfiguredBinding, denied: Denied): Remedy[] {
  const old = typeof entry.public === "string" ? entry.public : undefined;
  return scopesOf(denied).map(({ words, when = "" }) => ({
    words: `count ${words} as not public`,
    changes: [{ tool: denied.tool, path: ["public"], value: unless(old, when) }],
    caution: "Private data can then go there in any wording. That is right only if no outsider can read it.",
  }));
}

function bindings({ tool, config }: Denied): Remedy[] {
  const all = providedTools(config);
  const provided = all.find(({ name }) => name === tool);
  if (!provided) return [];
  const draft = draftBinding(
    provided,
    all.filter(({ server }) => server === provided.server),
  );
  const [value] = Object.values(new YamlFile(config.file, draft).value as JsonObject);
  return [{ words: `bind ${tool} with a draft`, changes: [{ tool, path: [], value }] }];
}

function allowRule(tool: string, when: string | undefined, { rules }: Config): Change {
  const id = freeId(
    `allow-${tool}`,
    rules.map((rule) => rule.id),
  );
  // In a rule's tools, a * would stand for other tools too.
  const condition = tool.includes("*") ? [`tool == ${celOf(tool)}`, ...(when ? [when] : [])].join(" && ") : when;
  return { rule: id, path: [], value: { id, tools: [tool], ...(condition && { when: condition }), verdict: "ALLOW" } };
}

/** With no exception named, everything is one. */
function unless(condition: string | undefined, exception: string): string | false {
  if (exception === "") return false;
  // A comment at the condition's end would swallow the bracket.
  const kept = condition?.includes("//") ? `${condition.trim()}\n` : condition?.trim();
  return kept === undefined ? `!(${exception})` : `(${kept}) && !(${exception})`;
}

/** CEL reads JSON as it is. Single quotes need no escape in YAML. */
function celOf(value: Json): string {
  return typeof value === "string" && /^[ -&(-[\]-~]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
}
