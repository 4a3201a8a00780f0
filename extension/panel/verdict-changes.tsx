import { useEffect, useState } from "preact/hooks";
import type { VerdictChange } from "../../sandbox/history/verdict-change.js";
import type { Rejudging } from "./messages.js";
import { Badge } from "./parts/badges.js";
import { VERDICTS } from "./parts/call-looks.js";
import { count } from "./parts/format.js";
import { Icon } from "./parts/icon.js";
import { IconButton } from "./parts/icon-button.js";
import { PlaceLink } from "./parts/place-link.js";
import { LongList } from "./parts/show-more.js";
import { Text } from "./parts/text.js";
import { useSend } from "./send.js";
import type { PanelModel } from "./state/panel-model.js";

const NOTICE_MS = 8000;

/** The recorded calls that would end otherwise under the configuration now in force. */
export function VerdictChanges({ model }: { model: PanelModel }) {
  const send = useSend();
  if (!model.rejudging?.changes.length) return null;
  const { judged, skipped, changes } = model.rejudging;
  return (
    <section class="changes" aria-label="Verdict changes" data-testid="verdict-changes" data-tone="warn">
      <header>
        <Icon name="arrow-swap" />
        <p role="status">
          <strong>{count(changes.length, "verdict")} would change</strong>{" "}
          <span class="muted">
            in {count(judged, "call")}. Nothing was run.{skippedNote(skipped)}
          </span>
        </p>
        <IconButton icon="close" label="Dismiss verdict changes" onClick={() => send({ type: "dismissChanges" })} />
      </header>
      <div class="changes-body">
        <LongList class="change-list" unit="change" items={changes}>
          {(change) => (
            <Change
              change={change}
              selected={change.id === model.selectedRow?.id}
              onSelect={() => model.show(change.id)}
            />
          )}
        </LongList>
      </div>
    </section>
  );
}

function Change({ change, selected, onSelect }: { change: VerdictChange; selected: boolean; onSelect: () => void }) {
  return (
    <div
      class="change"
      data-testid="verdict-change"
      data-tool={change.tool}
      data-was={change.was}
      data-now={change.now}
    >
      <button type="button" class="change-call" aria-current={selected} onClick={onSelect}>
        <strong>
          <Text value={change.tool} limit={80} />
        </strong>{" "}
        <span class="change-verdicts">
          <Badge kind="verdict" look={VERDICTS[change.was]} /> → <Badge kind="verdict" look={VERDICTS[change.now]} />
        </span>{" "}
        <span class="change-why">
          <Text value={change.why} />
        </span>
      </button>
      {change.at && <PlaceLink place={change.at} />}
    </div>
  );
}

/** At the foot, where its coming and going moves no button. */
export function NoVerdictChanges({ rejudging }: { rejudging: Rejudging | null }) {
  const [expired, setExpired] = useState<Rejudging | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(rejudging), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [rejudging]);
  if (!rejudging || rejudging === expired || rejudging.changes.length > 0) return null;
  const { judged, skipped } = rejudging;
  if (judged === 0 && !skipped) return null;
  return (
    <p class="foot-bar" role="status" data-testid="verdict-changes" data-tone="plain">
      No verdict changes in {count(judged, "call")}.{skippedNote(skipped)}
    </p>
  );
}

function skippedNote(skipped: number): string {
  return skipped > 0
    ? ` ${count(skipped, "call")} could not be judged again: only the audit log is left, which hides secrets and stamps.`
    : "";
}
