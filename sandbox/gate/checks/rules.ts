// The strictest matching rule wins, and with no match the call is blocked.
import type { CheckReason } from "../../record/decision.js";
import type { CheckPart } from "../../record/record.js";
import { clip, listOf } from "../../util/text.js";
import { withinTimeLimit } from "../../util/time-limit.js";
import { type Facts, evaluateCondition, TOO_SLOW } from "../condition.js";
import type { Policy, Rule } from "../policy.js";
import type { CheckResult } from "./check.js";

/** Of the rules that did not match. A thousand would be most of each audit line. */
const MAX_UNMATCHED_PARTS = 25;

// Worked out once for each bound tool, so that rules about other tools cost a call nothing.
const coveringRules = new WeakMap<readonly Rule[], Map<string, Rule[]>>();

export function rulesFor(rules: readonly Rule[], tool: string): Rule[] {
  const byTool = coveringRules.get(rules) ?? new Map<string, Rule[]>();
  coveringRules.set(rules, byTool);
  const covering =
    byTool.get(tool) ?? rules.filter((rule) => rule.tools?.some((name) => namesTool(name, tool)) ?? true);
  byTool.set(tool, covering);
  return covering;
}

export function namesTool(pattern: string, tool: string): boolean {
  if (!pattern.includes("*")) return pattern === tool;
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop() ?? "";
  let from = first.length;
  for (const piece of pieces) {
    const found = tool.indexOf(piece, from);
    if (found < 0) return false;
    from = found + piece.length;
  }
  return tool.startsWith(first) && tool.endsWith(last) && from <= tool.length - last.length;
}

/** A tool with no binding needs no rule to allow it, since a person has to. */
export function checkRules(facts: Facts, policy: Policy, needsAllowing: boolean): CheckResult {
  const parts: CheckPart[] = [];
  const against: { reason: CheckReason; rule: Rule }[] = [];
  const allowing: Rule[] = [];
  let unmatched = 0;

  const rules = rulesFor(policy.rules, facts.tool);
  for (const [index, outcome] of outcomesOf(rules, facts).entries()) {
    if (outcome === false && ++unmatched > MAX_UNMATCHED_PARTS) continue;
    const rule = rules[index]!;
    const reason = reasonAgainst(rule, outcome);
    if (reason) against.push({ reason, rule });
    else if (outcome) allowing.push(rule);
    parts.push({
      name: rule.id,
      status: reason ? "failed" : outcome ? "passed" : "skipped",
      detail: describe(rule, outcome),
      at: rule.at,
      ...(rule.when && { condition: rule.when.source }),
    });
  }

  const blocks = against.filter(({ reason }) => reason.verdict === "BLOCK");
  const deciding = blocks.length > 0 ? blocks : against;
  if (deciding.length > 0) return { reasons: deciding.map(({ reason }) => reason), at: deciding[0]?.rule.at, parts };
  if (allowing.length === 0 && !needsAllowing) return { detail: "No rule stops it.", at: policy.rulesAt, parts };
  if (allowing.length === 0) {
    return {
      reasons: [{ code: "no_rule_matched", verdict: "BLOCK", message: "No rule allows this call." }],
      at: policy.rulesAt,
      parts,
    };
  }
  const ids = listOf(
    allowing.slice(0, 3).map((rule) => `'${rule.id}'`),
    "and",
  );
  return { detail: `Allowed by ${ids}, and no stricter rule matches.`, at: allowing[0]?.at, parts };
}

type Outcome = ReturnType<typeof evaluateCondition>;

/** They end with the rule at which the time ran out, if it did. */
function outcomesOf(rules: readonly Rule[], facts: Facts): Outcome[] {
  const outcomes: Outcome[] = [];
  const evaluateAll = (): void => {
    for (const { when } of rules) outcomes.push(when ? evaluateCondition(when, facts) : true);
  };
  if (rules.some(({ when }) => when?.mayRunLong)) withinTimeLimit(evaluateAll);
  else evaluateAll();
  return outcomes.length < rules.length ? [...outcomes, { problem: TOO_SLOW }] : outcomes;
}

function reasonAgainst(rule: Rule, outcome: Outcome): CheckReason | undefined {
  if (typeof outcome === "object") {
    const line = rule.at ? ` (line ${rule.at.line})` : "";
    const message = `Rule '${rule.id}'${line} could not be evaluated: ${withoutValues(outcome.problem)}.`;
    return { code: "rule_error", verdict: "BLOCK", detail: rule.id, message };
  }
  if (!outcome || rule.verdict === "ALLOW") return undefined;
  const blocks = rule.verdict === "BLOCK";
  const reason = rule.reason?.trim().replace(/(?<![.!?])$/, ".");
  const message = `Rule '${rule.id}' ${blocks ? "blocks this call" : "escalates this call"}${reason ? `: ${reason}` : "."}`;
  return { code: blocks ? "rule_blocked" : "rule_escalated", verdict: rule.verdict, detail: rule.id, message };
}

/** Some of CEL's errors end with the value that they choked on, which could be poison. */
function withoutValues(problem: string): string {
  return /^No such key: [\w-]{1,64}$|^no such overload: /.test(problem)
    ? clip(problem, 200)
    : clip(problem.replace(/[:'"].*/s, "").trim(), 100);
}

function describe(rule: Rule, outcome: Outcome): string {
  if (!rule.when) return `It always applies: ${rule.verdict}.`;
  if (typeof outcome === "object") return `${rule.when.source} fails: ${clip(outcome.problem, 200)}.`;
  return outcome
    ? `${rule.when.source} is true: ${rule.verdict}.`
    : `${rule.when.source} is false, so it does not apply.`;
}
