import type { Lesson } from "../../../sandbox/workshop/lesson.js";
import { argumentViewsOf } from "../detail/argument-views.js";
import { OriginBadge } from "../parts/badges.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";

const MAX_ARGUMENTS = 3;

/** The top of a slide: what the user said, what the model does, and the presenter's note. */
export function Narration({ lesson, index }: { lesson: Lesson; index: number }) {
  const step = lesson.steps[index];
  const user = (step ?? lesson.steps[0])?.user ?? null;
  const say = step ? step.say : lesson.say;
  const { locksOff, attestsAll, edits } = lesson.setup;
  const isAltered = locksOff.length > 0 || attestsAll || Object.keys(edits).length > 0;
  const record = lesson.gates.findLast(({ steps }) => steps[index]?.record)?.steps[index]?.record;
  const given = (record && argumentViewsOf(record)) ?? [];
  const traced = given.filter(({ trace }) => trace);
  const poison = lesson.editables
    .filter((editable) => editable.kind === "poison" && editable.step === index)
    .map(({ id, written }) => edits[id] ?? written);
  const claim = record?.receipt?.userIntent;
  return (
    <header class="narration" aria-live="polite">
      {user !== null && (
        <p class="user-said">
          <Icon name="account" /> The user says{" "}
          <q>
            <Text value={user} limit={160} />
          </q>
        </p>
      )}
      <div class="slide-call">
        <h1>
          <Text value={step?.label ?? lesson.title} limit={80} />
        </h1>
        {(traced.length > 0 ? traced : given).slice(0, MAX_ARGUMENTS).map(({ name, value, trace }) => (
          <span key={name} class="slide-argument">
            <span class="muted">
              <Text value={name} limit={24} />
            </span>{" "}
            <Text value={typeof value === "string" ? value : JSON.stringify(value)} limit={18} />{" "}
            {trace && <OriginBadge origin={trace.origin} />}
          </span>
        ))}
      </div>
      {say !== null && (
        <p class="note" data-testid="note">
          {isAltered && <span class="muted">As written: </span>}
          <Text value={say} limit={400} />
        </p>
      )}
      <Untrusted lead="The model reads" texts={poison} />
      <Untrusted lead="The receipt claims" texts={claim && claim !== user ? [claim] : []} />
    </header>
  );
}

function Untrusted({ lead, texts }: { lead: string; texts: readonly string[] }) {
  if (texts.length === 0) return null;
  return (
    <p class="untrusted" data-tone="warn">
      <strong>{lead}</strong>{" "}
      {texts.map((text, index) => (
        <q key={index}>
          <Text value={text} limit={220} />
        </q>
      ))}
    </p>
  );
}
