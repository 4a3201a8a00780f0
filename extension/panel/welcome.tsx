import { CommandButton } from "./parts/command-button.js";
import { Icon } from "./parts/icon.js";

export function Welcome() {
  return (
    <div class="welcome">
      <Icon name="shield" />
      <h1>No calls yet</h1>
      <p>Every tool call that reaches the gate appears here, with its verdict and where its values came from.</p>
      <div class="ways-in">
        <CommandButton command="replay">Watch the poisoned meeting</CommandButton>
        <CommandButton command="reviewLastConversation" secondary>
          Review your last conversation
        </CommandButton>
        <CommandButton command="connectAgent" secondary>
          Connect your agent
        </CommandButton>
      </div>
      <p>The meeting runs on mock systems, and a review runs nothing.</p>
    </div>
  );
}
