// The frames that the parts of a call's detail are set in.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { CopyButton } from "../parts/copy-button.js";
import { prettyJson } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { LongText } from "../parts/text.js";

const CODE_CHARACTERS = 8000;

interface FrameProps {
  title: string;
  /** What the copy button copies. With null there is no button. */
  value: unknown;
  children: ComponentChildren;
}

export function Block({ title, value, children }: FrameProps) {
  return (
    <section class="block">
      <div class="block-title">
        <h3>{title}</h3>
        {value !== null && <CopyButton what={title.toLowerCase()} value={value} />}
      </div>
      {children}
    </section>
  );
}

export function Fold({ title, note, value, children }: FrameProps & { note?: string }) {
  return (
    <div class="fold">
      <details>
        <summary>
          <Icon name="chevron-right" />
          {title} {note && <span class="fold-note">{note}</span>}
        </summary>
        <div class="fold-body">{children}</div>
      </details>
      {/* Outside the summary, which is itself a button. */}
      {value !== null && <CopyButton what={title.toLowerCase()} value={value} />}
    </div>
  );
}

/** A string as it is, or any other value as JSON. */
export function Code({ value, testId }: { value: unknown; testId?: string }) {
  const text = useMemo(() => (typeof value === "string" ? value : prettyJson(value)), [value]);
  return (
    <pre class="code">
      <LongText value={text} limit={CODE_CHARACTERS} testId={testId} />
    </pre>
  );
}

/** One named value in a `<dl class="facts">`. It is left out when there is none. */
export function Fact({ name, value, testId }: { name: string; value: string | null | undefined; testId?: string }) {
  if (value === null || value === undefined) return null;
  return (
    <div class="fact">
      <dt>{name}</dt>
      <dd>
        <span>
          <LongText value={value} testId={testId} />
        </span>
        <CopyButton what={name.toLowerCase()} value={value} />
      </dd>
    </div>
  );
}
