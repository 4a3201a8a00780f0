import { CommandButton } from "./parts/command-button.js";
import { Icon } from "./parts/icon.js";
import { useSend } from "./send.js";

export function Welcome() {
  const send = useSend();
  return (
    <div class="welcome">
      <Icon name="shield" />
      <h1>No calls yet</h1>
      <p>Every tool call that reaches the gate appears here, with its verdict and where its values came from.</p>
      <CommandButton command="replay">Replay the poisoned meeting</CommandButton>
      <p>It runs on mock systems, with no model, account or network.</p>
      <p>
        For your own agent,{" "}
        <button type="button" class="link" onClick={() => send({ type: "command", command: "conversations.focus" })}>
          review a conversation
        </button>{" "}
        or{" "}
        <button type="button" class="link" onClick={() => send({ type: "command", command: "connectAgent" })}>
          connect it
        </button>
        .
      </p>
    </div>
  );
}
