// An agent's calls, told for a terminal: in a review, and when one waits for a person.
import type { CallRecord, Verdict } from "../../record/record.js";
import { isJsonObject } from "../../util/json.js";
import { keepLatest } from "../../util/keep-latest.js";
import { clip, visible } from "../../util/text.js";
import { shortPath } from "../../yaml/problem.js";
import { type Paint, reasonLines, verdictLabel } from "./terminal.js";

/** With few calls the allowed ones are worth a line each. */
const ALLOWED_SHOWN = 12;
const MAX_SOURCES = 10_000;
const MAX_ARGUMENT = 4000;

export class ReviewAccount {
  readonly #paint: Paint;
  readonly #showsAll: boolean;
  readonly #counts: Record<Verdict, number> = { ALLOW: 0, ESCALATE: 0, BLOCK: 0, REFUSED: 0 };
  readonly #sources = new Map<string, string>();
  #turnShown: string | null | undefined;

  constructor(paint: Paint, showsAll: boolean) {
    this.#paint = paint;
    this.#showsAll = showsAll;
  }

  linesFor(record: CallRecord): string {
    const { verdict, turnId, userSaid } = record;
    this.#counts[verdict]++;
    noteSource(this.#sources, record);
    if (verdict === "ALLOW" && !this.#showsAll && this.#counts.ALLOW > ALLOWED_SHOWN) return "";
    const message = userSaid ? `"${oneLine(userSaid)}"` : "(no message from a person)";
    const turn = turnId === this.#turnShown ? [] : ["", message];
    this.#turnShown = turnId;
    return `${[...turn, ...callLines(record, this.#paint, this.#sources)].join("\n")}\n`;
  }

  closing(unknown: ReadonlyMap<string, number>, subagents: readonly string[]): string {
    const { ALLOW: allowed, ESCALATE: asked, BLOCK, REFUSED } = this.#counts;
    const all = allowed + asked + BLOCK + REFUSED;
    const hidden = this.#showsAll ? 0 : allowed - ALLOWED_SHOWN;
    const notRead = Array.from(unknown, ([name, count]) => `${name} (${count})`).join(", ");
    const notes = [
      hidden > 0 && `${hidden} more allowed ${hidden === 1 ? "call is" : "calls are"} not listed. --all lists them.`,
      notRead && `Lines that were not understood, and left out: ${notRead}.`,
      ...subagents.map((file) => `A subagent's calls are in ${visible(shortPath(file))}`),
    ];
    const total = `${all} ${all === 1 ? "call" : "calls"}: ${allowed} allowed, ${asked} would be asked about, ${BLOCK + REFUSED} would be blocked.`;
    return ["", this.#paint.bold(total), ...notes.filter(Boolean)].join("\n");
  }
}

/** A yes is to every argument, so each is shown, and any cut is named. */
export function requestLines(record: CallRecord, paint: Paint, sources: ReadonlyMap<string, string>): string {
  const { conversation, at, userSaid, arguments: args } = record;
  const values = Object.entries(isJsonObject(args) ? args : {}).flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const [first, ...rest] = text.slice(0, MAX_ARGUMENT).trimEnd().split("\n").map(visible);
    const cut =
      text.length > MAX_ARGUMENT
        ? [paint.yellow(`… and ${text.length - MAX_ARGUMENT} more characters, which the panel shows`)]
        : [];
    return [
      `  ${paint.bold(visible(name))}: ${first}`,
      ...[...rest, ...cut].map((line) => `    ${paint.dim("│")} ${line}`),
    ];
  });
  return [
    `${paint.bold(visible(conversation.label))}, at ${new Date(at).toLocaleTimeString()}`,
    ...(userSaid ? [`You said: "${oneLine(userSaid)}"`] : []),
    ...callLines(record, paint, sources),
    "Its arguments:",
    ...values,
  ].join("\n");
}

/** Notes what a call was about, so that a later one can say where its value was seen. */
export function noteSource(sources: Map<string, string>, record: CallRecord): void {
  keepLatest(sources, record.argumentsDigest ?? "", subjectOf(record), MAX_SOURCES);
}

function callLines(record: CallRecord, paint: Paint, sources: ReadonlyMap<string, string>): string[] {
  const { verdict, tool, reasons } = record;
  const why = reasons.filter(({ code }) => code !== "approval_required");
  return [
    `  ${verdictLabel(verdict, paint)} ${visible(tool)}  ${paint.dim(visible(subjectOf(record)))}`.trimEnd(),
    ...reasonLines({ ...record, reasons: why }, paint, sources),
  ];
}

function subjectOf({ target, conversation }: CallRecord): string {
  return clip((target ?? "").replace(/^[a-z]+(?::|$)/, "").replaceAll(`${conversation.agent?.folder}/`, ""), 80);
}

function oneLine(message: string): string {
  return visible(clip(message.trim().replace(/\s+/g, " "), 160));
}
