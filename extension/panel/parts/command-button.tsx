import type { FromPanel } from "../messages.js";
import { useSend } from "../send.js";

interface CommandButtonProps {
  command: Extract<FromPanel, { type: "command" }>["command"];
  secondary?: boolean;
  children: string;
}

export function CommandButton({ command, secondary = false, children }: CommandButtonProps) {
  const send = useSend();
  return (
    <button
      type="button"
      class={secondary ? "button secondary" : "button"}
      onClick={() => send({ type: "command", command })}
    >
      {children}
    </button>
  );
}
