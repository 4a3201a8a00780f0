import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Leak } from "../../../sandbox/record/leak.js";
import type { CallRecord } from "../../../sandbox/record/record.js";
import { Icon } from "../parts/icon.js";
import { LEAK_PARTS, UNKNOWN_READS } from "../parts/leak-looks.js";
import type { Look } from "../parts/look.js";
import { PlaceLink } from "../parts/place-link.js";
import { Text } from "../parts/text.js";
import { Block } from "./blocks.js";
import { SOURCE_KINDS } from "./sighting.js";
import { SourcesContext } from "./sources-context.js";

type Read = Pick<NonNullable<Leak["private"]>, "kind" | "source"> &
  Partial<Pick<NonNullable<Leak["untrusted"]>, "from" | "field">>;

/** The three things that together hold a call for `private_data`. Without `leak`, they are named and not linked. */
export function LeakParts({ record, leak }: { record: CallRecord; leak?: Leak }) {
  const check = record.steps.find(({ name, status }) => name === "privacy" && status === "failed");
  if (!check) return null;
  const { private: read, untrusted, unknown = "unproven" } = leak ?? record.exposure ?? {};
  const notKnown = <p class="muted">{UNKNOWN_READS[unknown]}</p>;
  return (
    <Block title="How it could leak" value={null}>
      <ol class="leak-parts" data-testid="leak-parts">
        <Part look={LEAK_PARTS.private}>{read ? <Source read={read} callId={record.id} /> : notKnown}</Part>
        <Part look={LEAK_PARTS.untrusted}>
          {untrusted ? <Source read={untrusted} callId={record.id} /> : notKnown}
          {untrusted && (
            <q class="excerpt">
              <Text value={untrusted.excerpt} />
            </q>
          )}
        </Part>
        <Part look={LEAK_PARTS.out}>
          <p>This call is public. {check.at && <PlaceLink place={check.at} />}</p>
          <Target target={record.target} />
        </Part>
      </ol>
    </Block>
  );
}

function Part({ look, children }: { look: Look; children: ComponentChildren }) {
  return (
    <li data-tone={look.tone}>
      <strong title={look.meaning}>
        <Icon name={look.icon} /> {look.label}
      </strong>
      <div>{children}</div>
    </li>
  );
}

function Source({ read: { kind, source, field, from }, callId }: { read: Read; callId: string }) {
  const sources = useContext(SourcesContext);
  if (from?.callId === callId) return <p>This call reads it itself.</p>;
  const name = (
    <>
      <Text value={source} limit={80} />
      {field && field !== "$" && <Text value={` › ${field}`} limit={80} />}
    </>
  );
  return (
    <>
      <p>
        From {SOURCE_KINDS[kind]}
        {from && sources ? (
          <button type="button" class="link" title="Go to this call" onClick={() => sources.showCall(from.callId)}>
            {name}
          </button>
        ) : (
          name
        )}
      </p>
      <Target target={from?.target} />
    </>
  );
}

function Target({ target }: { target: string | null | undefined }) {
  return target ? (
    <p class="flow-small">
      <Text value={target} limit={120} />
    </p>
  ) : null;
}
