// A point as a debugger draws it: the stack, and the box that explains a stop.
import { basename } from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { mayLeak } from "../record/leak.js";
import type { Place, Check } from "../record/record.js";
import { clip, visible } from "../util/text.js";
import { exposureLines, leakInShort } from "./exposure.js";
import type { StopPoint, Trouble } from "./stop-points.js";

const MARKS: Record<Check["status"], string> = { passed: "✓", failed: "✕", skipped: "–" };

export const FILTERS: Record<Trouble, Omit<DebugProtocol.ExceptionBreakpointsFilter, "filter">> = {
  denial: { label: "Denials", default: true, description: "Stop on the line that denies a call." },
  escalation: { label: "Escalations", description: "Stop on the line that asks for a person." },
  unknownOutcome: { label: "Unknown outcomes", description: "Stop when a tool's answer is lost." },
  liveCall: {
    label: "Live calls",
    default: true,
    description: "While attached, hold each call before it is dispatched.",
  },
};

/** Innermost first: check, call, turn. */
export function framesOf({ record, scripted, label, check, part, at }: StopPoint): DebugProtocol.StackFrame[] {
  const said = scripted?.userSaid ?? record?.userSaid;
  const checkName = part ? `${check?.name === "rules" ? "rule" : "origin of"} ${part.name}` : check?.name;
  const frames: [name: string, at: Place | undefined][] = [
    [record?.tool || (label ?? "(no tool)"), scripted?.stepAt ?? record?.steps[0]?.at],
    [said ? `turn "${said.trim()}"` : `turn ${record?.turnId ?? ""}`.trim(), scripted?.turnAt],
  ];
  const leak = record && check?.name === "privacy" && mayLeak(record) ? `: ${leakInShort(record)}` : "";
  if (check) frames.unshift([`${MARKS[(part ?? check).status]} ${checkName}${leak}`, at]);
  return frames.map(([name, place], index) => ({
    id: index + 1,
    name: visible(clip(name, 100)),
    source: place && { name: basename(place.file), path: place.file },
    line: place?.line ?? 0,
    column: place?.column ?? 0,
  }));
}

export function exceptionOf({ record, trouble, check }: StopPoint): DebugProtocol.ExceptionInfoResponse["body"] {
  if (!record) throw new Error("Nothing went wrong here.");
  const verdict =
    trouble === "unknownOutcome"
      ? "Outcome unknown"
      : trouble === "escalation"
        ? "ESCALATE"
        : record.denial && record.verdict === "ALLOW"
          ? "Not run"
          : record.verdict;
  // An approval takes the reasons away, but the check still says why it was needed.
  const reasons =
    record.reasons.length > 0
      ? record.reasons.map(({ code, message }) => `${message} (${code})`)
      : [check?.detail ?? ""];
  const lines = [
    ...(record.enforced ? [] : ["Nothing was enforced: this is what would have applied."]),
    ...reasons,
    ...(mayLeak(record) ? exposureLines(record).map(({ name, value }) => `  ${name}: ${value}`) : []),
    ...(record.remedies ?? []).map((remedy) => `Remedy: ${remedy}`),
    ...record.steps
      .flatMap(({ parts = [] }) => parts)
      .flatMap(({ name, advice }) => (advice ? [`Remedy for ${name}: ${advice}`] : [])),
  ];
  return {
    exceptionId: visible(`${verdict} ${record.tool}`),
    description: lines.map(visible).join("\n"),
    breakMode: "always",
  };
}
