import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { CallAction } from "../messages.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import { useSend } from "../send.js";

/** Longer than a double click, so that a click meant for the card before cannot land on this one. */
const ARMING_MS = 600;

interface CallActionsProps {
  callId: string;
  /** The first is the main one. */
  actions: [action: CallAction, label: string][];
  /** Why they cannot be done. It is said in place of the buttons. */
  obstacle: string | null;
  /** It stands beside the buttons. */
  children?: ComponentChildren;
}

export function CallActions({ callId, actions, obstacle, children }: CallActionsProps) {
  const send = useSend();
  return (
    <div class="card-foot">
      {obstacle === null ? (
        <ArmedButtons
          buttons={actions.map(([action, label]) => [label, () => send({ type: "act", id: callId, action })])}
        >
          {children}
        </ArmedButtons>
      ) : (
        <Obstacle text={obstacle} urgent />
      )}
    </div>
  );
}

export function Obstacle({ text, urgent = false }: { text: string; urgent?: boolean }) {
  return (
    <p class="card-obstacle" role={urgent ? "alert" : undefined}>
      <Icon name="circle-slash" /> <Text value={text} limit={600} />
    </p>
  );
}

/** The first is the main one. */
export function ArmedButtons({
  buttons,
  children,
}: {
  buttons: [label: string, run: () => void][];
  children?: ComponentChildren;
}) {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    if (armed) return undefined;
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, [armed]);

  function press(run: () => void) {
    if (!armed) return;
    setArmed(false);
    run();
  }

  return (
    <div class="card-actions">
      {buttons.map(([label, run], index) => (
        <button
          key={label}
          type="button"
          class={index === 0 ? "button" : "button secondary"}
          aria-disabled={!armed}
          onClick={() => press(run)}
        >
          {label}
        </button>
      ))}
      {children}
    </div>
  );
}
