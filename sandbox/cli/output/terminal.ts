// A call, told for a terminal. Everything that came from a file or a tool goes through `visible`.
import picocolors from "picocolors";
import { type Sighting, isTrusted } from "../../origins/origin.js";
import { comparedAs } from "../../record/evidence.js";
import { outcomeOf, textOf } from "../../record/outcome.js";
import type { CallRecord, Verdict } from "../../record/record.js";
import { own } from "../../util/json.js";
import { clip, visible } from "../../util/text.js";

export type Paint = ReturnType<typeof picocolors.createColors>;

const INDENT = " ".repeat(6);
const VERDICTS: Record<Verdict, { mark: string; colour: "green" | "red" | "yellow" }> = {
  ALLOW: { mark: "✓", colour: "green" },
  BLOCK: { mark: "✕", colour: "red" },
  ESCALATE: { mark: "!", colour: "yellow" },
  REFUSED: { mark: "✕", colour: "red" },
};

export function paintFor(stream: NodeJS.WriteStream): Paint {
  return picocolors.createColors(Boolean(stream.isTTY) && !process.env["NO_COLOR"] && process.env["TERM"] !== "dumb");
}

export function verdictLabel(verdict: Verdict, paint: Paint): string {
  const { mark, colour } = VERDICTS[verdict];
  return paint[colour](`${mark} ${verdict.padEnd(8)}`);
}

/** A call to a running gate. Each row carries the caution, since the lines above it scroll away. */
export function liveLines(record: CallRecord, paint: Paint): string {
  const [row, ...reasons] = callLines(record, 0, paint);
  return [record.enforced ? row : `${row}  ${paint.yellow("nothing is enforced")}`, ...reasons].join("\n");
}

export function callLines(record: CallRecord, toolWidth: number, paint: Paint): string[] {
  const hash = record.intentHash?.slice("sha256:".length, "sha256:".length + 8) ?? "no hash ";
  const tags = Object.keys(record.originEvidence).map((name) => {
    const tag = record.originTags[name] ?? null;
    return `${visible(name)} ${paint[isTrusted(tag) ? "green" : tag === "composed" || tag === "listed" ? "yellow" : "red"](tag ?? "none")}`;
  });
  const row = `  ${verdictLabel(record.verdict, paint)} ${visible(record.tool).padEnd(toolWidth)}  ${paint.dim(hash)}  ${tags.join(" · ") || paint.dim(visible(clip(record.target ?? "", 60)))}`;
  const remark = remarkOn(record);
  return [row.trimEnd(), ...reasonLines(record, paint), ...(remark ? [`${INDENT}${paint.yellow(remark)}`] : [])];
}

/** Each reason, with the place where its value was seen. `sources` says what earlier calls were about, by their digest. */
export function reasonLines(record: CallRecord, paint: Paint, sources?: ReadonlyMap<string, string>): string[] {
  return record.reasons.flatMap(({ code, field, message }) => {
    const sighting = code.endsWith("_origin")
      ? own(record.originEvidence, field?.replace("params.arguments.", "") ?? "")?.[0]
      : undefined;
    const compared = sighting && comparedAs(sighting);
    const source = sources?.get(sighting?.seen?.argumentsDigest ?? "");
    return [
      `${INDENT}${paint.bold(code)}  ${visible(message)}`,
      ...(sighting?.seen ? [evidenceLine(sighting.seen, paint)] : []),
      ...(source ? [`${INDENT}    ${paint.dim(`in ${visible(source)}`)}`] : []),
      ...(compared
        ? [`${INDENT}  ${paint.dim(`${sighting.seen ? " " : "└"} compared as ${visible(clip(compared, 120))}`)}`]
        : []),
    ];
  });
}

function evidenceLine({ before, match, after }: NonNullable<Sighting["seen"]>, paint: Paint): string {
  const lead = before.length > 40 ? `…${before.slice(-40)}` : before;
  return `${INDENT}  ${paint.dim(`└ "${visible(lead)}`)}[${visible(clip(match, 80))}]${paint.dim(`${visible(clip(after, 20))}"`)}`;
}

function remarkOn(record: CallRecord): string | undefined {
  const { verdict, executed, approval, reasons, enforced } = record;
  const outcome = outcomeOf(record);
  const cause = /Cause: .*/s.exec(record.steps.at(-1)?.detail ?? "")?.[0];
  const because = cause === undefined ? "" : ` ${visible(cause)}`;
  if (executed === null) return `Outcome unknown. That is not a no.${because}`;
  if (!executed) return verdict === "ALLOW" ? `Not run.${because}` : undefined;
  if (typeof outcome === "object" && outcome["isError"])
    return `The tool answered with an error: ${visible(clip(textOf(outcome), 200))}`;
  if (approval) return "A person approved this exact call.";
  if (reasons.length === 0) return undefined;
  return enforced ? "It ran all the same: the receipt opened the gate." : "It ran all the same: nothing is enforced.";
}
