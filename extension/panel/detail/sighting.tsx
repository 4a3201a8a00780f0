import type { Origin, Sighting } from "../../../sandbox/origins/origin.js";
import type { SourceText } from "../../../sandbox/record/source-text.js";
import { OriginBadge } from "../parts/badges.js";
import { originLook } from "../parts/origin-looks.js";
import { RISKS } from "../parts/risk-words.js";
import { Text } from "../parts/text.js";
import { WholeSource } from "./whole-source.js";

type Seen = NonNullable<Sighting["seen"]>;

const NOTES: Record<NonNullable<Sighting["note"]>, string> = {
  picked_by_poison: "This field is normally trusted, but untrusted text chose which one to look up.",
  source_not_named: "This field is trusted only when the user names its source, and the user did not.",
  condition_failed: "This field is trusted only on a condition, which did not hold.",
  written_earlier: "An earlier call put this value there, so it keeps the origin that it had then.",
  tracker_full: "The origin tracker ran out of memory, so it cannot vouch for this value.",
  also_suggested: "It exists, but this text singles it out.",
  powerful_file: "This file runs by itself, steers an agent or holds keys, so the model may not pick it unasked.",
  too_many: "The argument holds too many links, addresses or names to trace them all.",
  in_binding: "The binding lists this value, so it passes wherever it was seen.",
  in_error: "This was in an error, which is never trusted.",
  forgotten: "An earlier part of this conversation is no longer known, and the value may have come from there.",
};

export const SOURCE_KINDS: Record<Seen["kind"], string> = {
  user: "the user's message",
  tool: "",
  resource: "the resource ",
  prompt: "the prompt ",
  description: "the description of ",
};

/** A phrase has none: its form differs from it only in spacing. */
const NOUNS = new Map([
  ["path", "path"],
  ["url", "link"],
  ["email", "address"],
  ["phone", "number"],
  ["id", "name"],
]);

interface SightingProps {
  sighting: Sighting;
  /** The argument that holds the value. What is the same for both is not said twice. */
  argument: { text: string | null; origin: Origin };
  /** An earlier sighting has said what its origin means. */
  isExplained: boolean;
  /** The whole text, once it is asked for. Null if it is not on record. */
  source?: SourceText | null;
}

export function SightingView({ sighting, argument, isExplained, source }: SightingProps) {
  const { value, origin, note, seen, compared, risk } = sighting;
  const noun = compared && compared.form !== value.trim() ? NOUNS.get(compared.kind) : undefined;
  const quoted = (
    <q>
      <Text value={value} limit={80} />
    </q>
  );
  const subject = value === argument.text ? "It" : quoted;
  const isNamed = value !== argument.text && (compared !== undefined || argument.text === null);
  return (
    <div class="sighting" data-tone={originLook(origin).tone}>
      <p class="muted">
        {seen && <Source seen={seen} />}
        {!seen && origin === null && (
          <>{subject} was seen nowhere: not in the user's message, and not in any tool's output.</>
        )}
        {!seen && origin !== null && (isNamed || isExplained) && <>{quoted} </>}
        {!seen && origin !== null && !isExplained && originLook(origin).meaning}{" "}
        {(origin !== argument.origin || (!seen && origin !== null && isExplained)) && <OriginBadge origin={origin} />}
      </p>
      {seen && source && <WholeSource source={source} seen={seen} />}
      {seen && !source && (
        <p class="excerpt">
          <Text value={seen.before} />
          <mark>
            <Text value={seen.match} />
          </mark>
          <Text value={seen.after} />
        </p>
      )}
      {seen && source === null && <p class="muted">This history holds no more of the source than this excerpt.</p>}
      {compared && noun && (
        <p class="muted" data-testid="compared-form">
          Compared as the {noun}{" "}
          <span class="compared-form">
            <Text value={compared.form} />
          </span>
        </p>
      )}
      {risk && <p class="muted">It is traced because the call {RISKS[risk]}.</p>}
      {note && <p class="muted">{NOTES[note]}</p>}
    </div>
  );
}

function Source({ seen: { kind, source, field } }: { seen: Seen }) {
  return (
    <>
      From {SOURCE_KINDS[kind]}
      <span class="source">
        <Text value={source} />
        {field !== "" && " › "}
        <Text value={field} />
      </span>
    </>
  );
}
