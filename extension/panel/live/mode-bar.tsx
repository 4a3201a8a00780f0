import type { SandboxStatus } from "../messages.js";
import { Icon } from "../parts/icon.js";
import { useSend } from "../send.js";

export function ModeBar({ status }: { status: SandboxStatus }) {
  const send = useSend();
  if (!status.auditOnly) return null;
  return (
    <p class="mode-bar" role="status" data-tone="warn">
      <Icon name="eye" />
      <span>
        <strong>Nothing is enforced.</strong> Live calls are logged, and they run whatever the verdict.{" "}
        <button type="button" class="link" onClick={() => send({ type: "command", command: "chooseMode" })}>
          Change
        </button>
      </span>
    </p>
  );
}
