// Is the tool still the one that its binding was written for?
import type { CheckReason } from "../../record/decision.js";
import type { Binding } from "../policy.js";
import type { Tool } from "../tool.js";
import type { CheckResult } from "./check.js";

/** Undefined if it is: this check is listed only when it fails. */
export function checkDefinition(tool: Tool | undefined, binding: Binding): CheckResult | undefined {
  const { misfit, definitionChange: change } = tool ?? {};
  if (misfit === undefined && change === undefined) return undefined;
  const reasons: CheckReason[] = [];
  if (misfit !== undefined) reasons.push({ code: "binding_outdated", verdict: "BLOCK", message: misfit });
  if (change) {
    const message = change.accepted
      ? "The tool's definition has changed since a person accepted it."
      : "The tool is pinned, and nobody has accepted its definition yet.";
    reasons.push({ code: "definition_changed", verdict: "BLOCK", message });
  }
  return { reasons, at: binding.at };
}
