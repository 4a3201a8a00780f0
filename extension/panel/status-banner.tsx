import type { SandboxStatus } from "./messages.js";
import { CommandButton } from "./parts/command-button.js";
import { Icon } from "./parts/icon.js";
import { LongText } from "./parts/text.js";

export function StatusBanner({ status: { state, problem } }: { status: SandboxStatus }) {
  const crashed = state === "crashed";
  if (!crashed && problem === null) return null;
  return (
    <div class="banner" role="alert" data-tone={crashed ? "bad" : "warn"}>
      <Icon name={crashed ? "error" : "warning"} />
      <div class="banner-text">
        <strong>{crashed ? "The sandbox crashed." : "The configuration has a problem."}</strong>
        {problem !== null && <LongText value={problem} limit={300} />}
      </div>
      <div class="banner-actions">
        {crashed ? (
          <CommandButton command="restart">Restart</CommandButton>
        ) : (
          <CommandButton command="showProblems">Open Problems</CommandButton>
        )}
        <CommandButton command="showLog" secondary>
          Show log
        </CommandButton>
      </div>
    </div>
  );
}
