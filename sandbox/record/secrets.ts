// Keeps servers' secrets out of everything that is logged or shown. What a tool or a client is sent stays as it is.
import type { CallRecord, Reason } from "./record.js";

/** Shorter values turn up in ordinary text. */
export const SHORTEST_SECRET = 6;

/** The parts of a record that can hold text from outside. */
const OUTSIDE_TEXT = [
  "arguments",
  "target",
  "turnId",
  "attestation",
  "receipt",
  "userSaid",
  "intent",
  "summary",
  "originEvidence",
  "wire",
  "definitionChange",
] as const;

export interface Secret {
  name: string;
  value: string;
}

export class Secrets {
  /** Each way that a secret may be written, the longest first, with what stands in its place. */
  readonly #spellings: [spelling: string, label: string][];

  constructor(secrets: readonly Secret[]) {
    const spellings = secrets.flatMap(({ name, value }) =>
      [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed()), ...value.split(/\r?\n/)]
        .filter((spelling) => spelling.length >= SHORTEST_SECRET)
        .map((spelling) => [spelling, `[secret ${name}]`] as const),
    );
    this.#spellings = [...new Map(spellings.toReversed())].toSorted(([a], [b]) => b.length - a.length);
  }

  concealText(text: string): string {
    if (text.length < SHORTEST_SECRET) return text;
    let concealed = text;
    for (const [spelling, label] of this.#spellings)
      concealed = withoutCutEnds(
        concealed.replaceAll(spelling, () => label),
        spelling,
        label,
      );
    return concealed;
  }

  concealRecord(record: CallRecord): CallRecord {
    if (this.#spellings.length === 0) return record;
    const parts = OUTSIDE_TEXT.filter((part) => part in record).map((part) => [part, this.conceal(record[part])]);
    const inDetail = <Check extends { detail: string; advice?: string | undefined }>(check: Check): Check => ({
      ...check,
      detail: this.concealText(check.detail),
      ...(check.advice && { advice: this.concealText(check.advice) }),
    });
    const inReasons = (reasons: Reason[]): Reason[] =>
      reasons.map(({ code, ...words }) => ({ code, ...this.conceal(words) }));
    const { tool, intent, steps, reasons, denial } = record;
    return Object.freeze({
      ...record,
      ...Object.fromEntries(parts),
      // A name that no binding has is the caller's own text.
      tool: intent ? tool : this.concealText(tool),
      steps: steps.map((step) => ({ ...inDetail(step), ...(step.parts && { parts: step.parts.map(inDetail) }) })),
      reasons: inReasons(reasons),
      denial: denial && {
        ...denial,
        retryHandle: this.concealText(denial.retryHandle),
        clientTurnId: this.conceal(denial.clientTurnId),
        reasons: inReasons(denial.reasons),
      },
    });
  }

  conceal<Value>(value: Value): Value;
  conceal(value: unknown): unknown {
    if (typeof value === "string") return this.concealText(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.conceal(item));
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [this.concealText(key), this.conceal(member)]),
    );
  }
}

/** An excerpt may start or end in the middle of a secret. */
function withoutCutEnds(text: string, secret: string, label: string): string {
  if (!text.startsWith("…") && !text.endsWith("…")) return text;
  let rest = text;
  for (let length = Math.min(secret.length - 1, text.length); length >= SHORTEST_SECRET; length--) {
    if (rest.startsWith(`…${secret.slice(-length)}`)) rest = `…${label}${rest.slice(length + 1)}`;
    if (rest.endsWith(`${secret.slice(0, length)}…`)) rest = `${rest.slice(0, -length - 1)}${label}…`;
  }
  return rest;
}
