import type { LogStatus } from "./messages.js";
import { CommandButton } from "./parts/command-button.js";
import { count } from "./parts/format.js";
import { visible } from "./parts/hostile-text.js";
import { Icon } from "./parts/icon.js";
import { PlaceLink } from "./parts/place-link.js";
import { LongText, Text } from "./parts/text.js";

/** Names an opened log and says whether its chain holds. The workspace's own gets a bar only when it is damaged. */
export function LogBar({ log: { source, file, chain, problem } }: { log: LogStatus }) {
  const opened = source === "opened";
  const firstBad = chain?.firstBad;
  const tornLine = chain?.tornLine ?? null;
  if (file === null || (!opened && !firstBad && tornLine === null && problem === null)) return null;
  const tone = firstBad || problem !== null ? "bad" : tornLine === null ? (chain ? "good" : "plain") : "warn";

  return (
    <section class="banner log-bar" aria-label="Audit log" data-testid="log-bar" data-tone={tone}>
      <Icon name={{ bad: "error", warn: "warning", good: "verified", plain: "history" }[tone]} />
      <div class="banner-text" aria-live="polite">
        <strong title={visible(file, 1000)}>
          {opened ? <Text value={file.split(/[\\/]/).at(-1) ?? file} /> : "This workspace's audit log"}
        </strong>
        {problem !== null && <LongText value={`It cannot be read. ${problem}`} limit={300} />}
        {problem === null && !chain && <p>Checking the chain…</p>}
        {chain && !firstBad && (
          <p>{chain.entries === 0 ? "It holds no records." : `The chain holds: ${count(chain.entries, "record")}.`}</p>
        )}
        {firstBad && (
          <p>
            The chain is broken at <LineLink file={firstBad.file ?? file} line={firstBad.line} />.{" "}
            <Text value={firstBad.problem} /> Do not rely on calls from there on.
          </p>
        )}
        {tornLine !== null && (
          <p>
            The last line, {tornLine},{" "}
            {opened
              ? "is torn: its writer did not finish it."
              : "was torn, and has been moved to a .torn file beside the log."}
          </p>
        )}
      </div>
      <div class="banner-actions">
        {opened ? (
          <CommandButton command="closeAuditLog" secondary>
            Back to this workspace
          </CommandButton>
        ) : (
          <CommandButton command="revealAuditLog" secondary>
            Reveal the log
          </CommandButton>
        )}
      </div>
    </section>
  );
}

function LineLink({ file, line }: { file: string; line: number }) {
  return <PlaceLink place={{ file, line, column: 1 }} label={`line ${line}`} />;
}
