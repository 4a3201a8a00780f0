// Keeps servers' secrets out of everything that is logged or shown. What a tool or a client is sent stays as it is.
import type { Intent } from "../intent/intent.js";
import { type Sighting, sightingSchema } from "../origins/origin.js";
import type { CallRecord, Reason } from "./record.js";
import { type Secret, SecretFinder, type Span } from "./secret-finder.js";

export type { Secret };

/** The parts of a record that can hold text from outside. */
const OUTSIDE_TEXT = [
  "arguments",
  "target",
  "turnId",
  "attestation",
  "receipt",
  "userSaid",
  "summary",
  "remedies",
  "originEvidence",
  "exposure",
  "wire",
  "definitionChange",
] as const;

/** The gate makes these, and finds a call again by them after a restart. */
const CONTEXT_KEYS = new Set(["idempotency_key", "mcp_tool", "mcp_arguments_digest"]);

export class Secrets {
  readonly #finder: SecretFinder;

  constructor(secrets: readonly Secret[]) {
    this.#finder = new SecretFinder(secrets);
  }

  /** Each way that a secret may be written. */
  get spellings(): Secret[] {
    return this.#finder.spellings;
  }

  concealText(text: string): string {
    return withLabels(text, this.#finder.spansIn(text));
  }

  concealRecord(record: CallRecord): CallRecord {
    if (this.#finder.isEmpty) return record;
    const parts = OUTSIDE_TEXT.filter((part) => part in record).map((part) => [part, this.conceal(record[part])]);
    const inDetail = <Check extends { detail: string; advice?: string | undefined }>(check: Check): Check => ({
      ...check,
      detail: this.concealText(check.detail),
      ...(check.advice && { advice: this.concealText(check.advice) }),
    });
    const inReasons = (reasons: Reason[]): Reason[] =>
      reasons.map(({ code, ...words }) => ({ code, ...this.conceal(words) }));
    const { conversation, tool, intent, steps, reasons, denial } = record;
    return Object.freeze({
      ...record,
      ...Object.fromEntries(parts),
      conversation: { ...conversation, label: this.concealText(conversation.label) },
      intent: intent && this.#concealIntent(intent),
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

  /** A number that holds a secret becomes text. */
  conceal<Value>(value: Value): Value;
  conceal(value: unknown): unknown {
    if (typeof value === "string") return this.concealText(value);
    if (typeof value === "number") {
      const concealed = this.concealText(String(value));
      return concealed === String(value) ? value : concealed;
    }
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.conceal(item));
    // Known by its shape, since a proof in `_meta` holds sightings too.
    const sighting = "origin" in value ? sightingSchema.safeParse(value).data : undefined;
    const members = Object.fromEntries(
      Object.entries(value).map(([key, member]) => [this.concealText(key), this.conceal(member)]),
    );
    return sighting ? { ...members, ...this.#concealSighting(sighting) } : members;
  }

  #concealIntent(intent: Intent): Intent {
    const keys = Object.entries(intent.context).filter(([name]) => CONTEXT_KEYS.has(name));
    return { ...this.conceal(intent), context: { ...this.conceal(intent.context), ...Object.fromEntries(keys) } };
  }

  #concealSighting(sighting: Sighting): Sighting {
    const { value, seen } = sighting;
    // The value may be one word out of an argument, and so cut at both ends with no mark to show it.
    const concealed = { ...sighting, value: this.concealText(`…${value}…`).slice(1, -1) };
    // Its form may spell a secret in another way, which no search would find.
    if (sighting.compared)
      concealed.compared = {
        ...sighting.compared,
        form: concealed.value === value ? this.concealText(sighting.compared.form) : concealed.value,
      };
    if (!seen) return concealed;

    // One secret may run through all three.
    const text = seen.before + seen.match + seen.after;
    const spans = this.#finder.spansIn(text);
    const [matchStart, matchEnd] = [seen.before.length, text.length - seen.after.length];
    return {
      ...concealed,
      seen: {
        ...seen,
        source: this.concealText(seen.source),
        field: this.concealText(seen.field),
        before: withLabels(text, spans, 0, matchStart),
        match: withLabels(text, spans, matchStart, matchEnd),
        after: withLabels(text, spans, matchEnd),
      },
    };
  }
}

/** The text between `from` and `to`, with a label for each span that reaches into it. */
function withLabels(text: string, spans: readonly Span[], from = 0, to = text.length): string {
  let labelled = "";
  let at = from;
  for (const { name, start, end } of spans) {
    if (Math.max(start, from) >= Math.min(end, to)) continue;
    labelled += `${text.slice(at, start)}[secret ${name}]`;
    at = end;
  }
  return labelled + text.slice(at, to);
}
