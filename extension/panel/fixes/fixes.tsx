import { useLayoutEffect, useRef } from "preact/hooks";
import type { JsonObject } from "../../../sandbox/util/json.js";
import { Block } from "../detail/blocks.js";
import { Obstacle } from "../detail/call-actions.js";
import type { CallDetail, Offer, OfferedFix } from "../messages.js";
import { count } from "../parts/format.js";
import { visible } from "../parts/hostile-text.js";
import { WordedButton } from "../parts/icon-button.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import { useSend } from "../send.js";
import type { OpenFixes } from "../state/fixes-model.js";
import { FixCard } from "./fix-card.js";
import { nextStepAfterFix } from "./fix-words.js";

/** The selection bar covers this much of the pane. */
const BAR_PX = 32;

interface FixesProps {
  detail: CallDetail;
  open: OpenFixes;
  /** Null closes them. */
  onChange: (open: OpenFixes | null) => void;
}

/** Another gate's log is not this configuration's doing, but an agent's next call is. */
export function isFixable({ record: { verdict, approval, conversation }, readOnly }: CallDetail): boolean {
  const isAgents = conversation.agent !== undefined && conversation.scenario === undefined;
  return (verdict !== "ALLOW" || approval !== null) && (!readOnly || isAgents);
}

/** The edits that would let a call through, each with its price. */
export function Fixes({ detail, open, onChange }: FixesProps) {
  const send = useSend();
  const { callId, offer, taken, problem } = open;
  const box = useRef<HTMLDivElement>(null);
  const isPricing = offer === null && problem === undefined;
  const isApplied = taken !== undefined && taken.state !== "applying";
  useLayoutEffect(() => {
    if (isPricing) send({ type: "loadFixes", id: callId });
  }, [callId, isPricing, send]);
  useLayoutEffect(() => {
    // Only the pane: scrollIntoView would shift the whole page too.
    const pane = box.current?.closest(".detail-pane");
    pane?.scrollBy(0, box.current!.getBoundingClientRect().top - pane.getBoundingClientRect().top - BAR_PX);
    // The button that was pressed is gone or far away, and the keyboard would lose its place.
    if (document.hasFocus() && (isPricing || problem || document.activeElement === document.body))
      box.current?.focus({ preventScroll: true });
  }, [isPricing, isApplied, problem]);

  function apply(fix: OfferedFix) {
    if (taken) return;
    onChange({ callId, offer, taken: { fix, state: "applying" } });
    send({ type: "applyFix", fixId: fix.id });
  }

  function cancel() {
    send({ type: "cancelFixes" });
    box.current?.closest<HTMLElement>(".detail-pane")?.focus();
    onChange(null);
  }

  return (
    <div ref={box} class="fixes" data-testid="fixes" tabIndex={-1} aria-busy={isPricing}>
      <Block title="Suggested fixes" value={null}>
        {problem !== undefined && <Obstacle text={problem} urgent />}
        {problem !== undefined && !taken && (
          <WordedButton icon="refresh" words="Suggest again" onClick={() => onChange({ callId, offer: null })} />
        )}
        {!isApplied && (
          <p class="muted" role="status">
            {isPricing ? "Trying each fix, and working out its price…" : offer && leadOf(offer)}
          </p>
        )}
        {isPricing && <WordedButton icon="close" words="Cancel" onClick={cancel} />}
        {offer?.obstacle && offer.fixes.length > 0 && <Obstacle text={offer.obstacle} />}
        {isApplied ? (
          <Applied detail={detail} taken={taken} onChange={(now) => onChange({ callId, offer, taken: now })} />
        ) : (
          <ol class="fix-list">
            {offer?.fixes.map((fix) => (
              <FixCard key={fix.id} fix={fix}>
                {offer.obstacle === null && (
                  <div class="card-actions">
                    <button
                      type="button"
                      class={fix.price.holes.length > 0 ? "button secondary" : "button"}
                      aria-label={`Apply: ${visible(fix.title)}`}
                      aria-disabled={taken !== undefined}
                      onClick={() => apply(fix)}
                    >
                      {taken?.fix === fix ? "Applying…" : "Apply"}
                    </button>
                  </div>
                )}
              </FixCard>
            ))}
          </ol>
        )}
      </Block>
    </div>
  );
}

function leadOf({ fixes: [first], passesNow, pricedOn: { calls, scenarios } }: Offer): string {
  if (passesNow) return "The configuration allows this call as it is now.";
  if (!first) return "No small edit to the configuration would let this call through.";
  return `Edits to ${nameOf(first)}, narrowest first. Priced on ${count(calls, "other recorded call")} and ${count(scenarios, "scenario")}.`;
}

function nameOf({ file }: OfferedFix): string {
  return visible(file.split(/[\\/]/).at(-1)!);
}

type Taken = NonNullable<OpenFixes["taken"]>;

function Applied({ detail, taken, onChange }: { detail: CallDetail; taken: Taken; onChange: (taken: Taken) => void }) {
  const send = useSend();
  const { record } = detail;
  const isSending = taken.state === "sending";
  const isOurs = !record.dispatchedBy && record.conversation.server === undefined;
  // A call that still waits would run twice if it were sent again and then approved.
  const isWaiting = record.approval?.state === "waiting";

  function resend() {
    if (isSending) return;
    onChange({ ...taken, state: "sending" });
    send({ type: "resend", id: record.id, arguments: record.arguments as JsonObject, underOwn: true });
  }

  return (
    <div class="card fix" data-testid="fix-applied" data-tone="good">
      <h4>
        <Icon name="check" /> <Text value={taken.fix.title} />
      </h4>
      <p role="status">
        Saved in {nameOf(taken.fix)}, where you can undo it.{" "}
        <Text value={isWaiting ? "This call still waits for your answer." : nextStepAfterFix(record)} />
      </p>
      {isOurs && !isWaiting && (
        <>
          <p class="muted">
            {record.conversation.kind === "live"
              ? "This is a live call, so the tool then runs."
              : "Mocks start fresh. A module's or server's tool really runs, unless the step gives its result."}
          </p>
          <div class="card-actions">
            <button type="button" class="button" aria-disabled={isSending} onClick={resend}>
              {isSending ? "Sending…" : "Send again"}
            </button>
          </div>
        </>
      )}
    </div>
  );
}
