import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { DefinitionChange } from "../../../sandbox/record/record.js";
import { Sign } from "../actions/difference-list.js";
import { between } from "../actions/differences.js";
import { Icon } from "../parts/icon.js";
import { Text } from "../parts/text.js";
import { Code, Fold } from "./blocks.js";
import { DefinitionChanges } from "./definition-changes.js";

interface DefinitionCardProps {
  tool: string;
  change: DefinitionChange;
  /** Goes beside the title. */
  corner?: ComponentChildren;
  /** What can be done about it. */
  children?: ComponentChildren;
}

/** How a pinned tool's definition differs from the one that a person accepted. */
export function DefinitionCard({ tool, change: { accepted, current }, corner, children }: DefinitionCardProps) {
  const differences = useMemo(() => between(accepted, current), [accepted, current]);
  return (
    <div class="card" role="group" aria-label="Definition" data-testid="definition-card" data-tone="warn">
      <div class="card-title">
        <Icon name="pinned-dirty" />
        <h2>
          <Text value={tool} limit={80} /> {accepted ? "has changed its definition" : "has no accepted definition"}
        </h2>
        {corner}
      </div>
      <p class="muted">A model reads this text and may obey it. Check it for instructions.</p>
      {accepted ? (
        <>
          <p class="muted">
            <Sign earlier /> is what was last accepted, and <Sign earlier={false} /> is new.
          </p>
          <DefinitionChanges differences={differences} />
          <Fold title="The whole new definition" value={current}>
            <Code value={current} />
          </Fold>
        </>
      ) : (
        <Code value={current} />
      )}
      {children}
    </div>
  );
}
