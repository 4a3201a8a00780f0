import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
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

const SetSettled = createContext<(isSettled: boolean) => void>(() => {});

/** Inside a card: its change is in the past, so it stops warning. */
export function Settled() {
  const setSettled = useContext(SetSettled);
  useLayoutEffect(() => {
    setSettled(true);
    return () => setSettled(false);
  }, []);
  return <p role="status">This tool has no change left to accept.</p>;
}

/** How a pinned tool's definition differs from the one that a person accepted. */
export function DefinitionCard({ tool, change: { accepted, current }, corner, children }: DefinitionCardProps) {
  const differences = useMemo(() => between(accepted, current), [accepted, current]);
  const [isSettled, setSettled] = useState(false);
  const state = `${isSettled ? "had" : "has"} ${accepted ? "changed its definition" : "no accepted definition"}`;
  return (
    <div
      class="card"
      role="group"
      aria-label="Definition"
      data-testid="definition-card"
      data-tone={isSettled ? "plain" : "warn"}
    >
      <div class="card-title">
        <Icon name={isSettled ? "pinned" : "pinned-dirty"} />
        <h2>
          <Text value={tool} limit={80} /> {state}
        </h2>
        {corner}
      </div>
      {!isSettled && <p class="muted">A model reads this text and may obey it. Check it for instructions.</p>}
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
      <SetSettled.Provider value={setSettled}>{children}</SetSettled.Provider>
    </div>
  );
}
