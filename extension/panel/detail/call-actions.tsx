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
}

export function CallActions({ callId, actions, obstacle }: CallActionsProps) {
  const send = useSend();
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    if (armed) return undefined;
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, [armed]);

  if (obstacle !== null) {
    return (
      <p class="card-obstacle" role="alert">
        <Icon name="circle-slash" /> <Text value={obstacle} limit={600} />
      </p>
    );
  }

  function act(action: CallAction) {
    if (!armed) return;
    setArmed(false);
    send({ type: "act", id: callId, action });
  }

  return (
    <div class="card-actions">
      {actions.map(([action, label], index) => (
        <button
          key={action}
          type="button"
          class={index === 0 ? "button" : "button secondary"}
          aria-disabled={!armed}
          onClick={() => act(action)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
