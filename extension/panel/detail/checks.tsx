import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Check, CheckPart } from "../../../sandbox/record/record.js";
import { duration } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import type { Look } from "../parts/look.js";
import { PlaceLink } from "../parts/place-link.js";
import { LongList } from "../parts/show-more.js";
import { LongText, Text } from "../parts/text.js";
import { Block } from "./blocks.js";

const STATUSES: Record<Check["status"], Pick<Look, "icon" | "tone">> = {
  passed: { icon: "check", tone: "good" },
  failed: { icon: "close", tone: "bad" },
  skipped: { icon: "dash", tone: "plain" },
};

/** For a page that steers which check is open. */
export interface CheckMark {
  name: Check["name"] | null;
  /** A change brings the check into view again. */
  revealCount: number;
  onChange: (name: Check["name"] | null) => void;
}

export function Checks({ steps, mark }: { steps: Check[]; mark?: CheckMark }) {
  const own = useState<Check["name"] | null>(null);
  const [openName, setOpenName] = mark ? [mark.name, mark.onChange] : own;
  const open = steps.find((step) => step.name === openName);
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Where both do not fit, the start of the check's text wins over its end.
    if (open)
      for (const part of [body.current?.parentElement, body.current?.firstElementChild])
        part?.scrollIntoView({ block: "nearest" });
  }, [open?.name, mark?.revealCount]);
  const bodyId = useId();
  return (
    <Block title="Checks" value={steps}>
      <ol class="checks">
        {steps.map((step) => (
          <li key={step.name}>
            <button
              type="button"
              class="check"
              data-tone={STATUSES[step.status].tone}
              aria-label={`${step.name} ${step.status}`}
              aria-expanded={step === open}
              aria-current={step === open ? "step" : undefined}
              aria-controls={bodyId}
              title={`${step.name} ${step.status}`}
              onClick={() => setOpenName(step === open ? null : step.name)}
            >
              <Icon name={STATUSES[step.status].icon} />
              {step.name}
            </button>
          </li>
        ))}
      </ol>
      <div ref={body} id={bodyId} class="check-body" hidden={!open}>
        {open && (
          <>
            <CheckLine check={open} note={open.status === "skipped" ? "" : ` in ${duration(open.durationMs)}`} />
            <LongList key={open.name} class="check-parts" unit="part" items={open.parts ?? []}>
              {(part) => <CheckLine check={part} />}
            </LongList>
          </>
        )}
      </div>
    </Block>
  );
}

function CheckLine({ check, note }: { check: CheckPart; note?: string }) {
  const { icon, tone } = STATUSES[check.status];
  return (
    <div class="check-line" data-tone={tone}>
      <Icon name={icon} />
      <div class="check-line-title">
        <strong>
          <Text value={check.name} />
        </strong>
        <span class="muted">
          {check.status}
          {note}
        </span>
        {check.at && <PlaceLink place={check.at} />}
      </div>
      <p>
        <LongText value={check.detail} />
        {check.advice && (
          <>
            {" "}
            <LongText value={check.advice} />
          </>
        )}
      </p>
    </div>
  );
}
