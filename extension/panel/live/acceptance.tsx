import type { JsonObject } from "../../../sandbox/util/json.js";
import { between } from "../actions/differences.js";
import { ArmedButtons, Obstacle } from "../detail/call-actions.js";
import { Settled } from "../detail/definition-card.js";
import type { CallDetail } from "../messages.js";
import { useSend } from "../send.js";
import type { ControlsModel } from "../state/controls-model.js";

export function AcceptButton({ tool, definition }: { tool: string; definition: JsonObject }) {
  const send = useSend();
  // The key disarms it when the definition changes under the pointer.
  return (
    <ArmedButtons
      key={JSON.stringify(definition)}
      buttons={[["Accept", () => send({ type: "acceptDefinition", tool, definition })]]}
    />
  );
}

/** What can still be done about the definition that a recorded call met. */
export function Acceptance({
  detail: { record, readOnly },
  controls,
}: {
  detail: CallDetail;
  controls: ControlsModel;
}) {
  const met = record.definitionChange?.current;
  const tool = controls.toolNamed(record.tool);
  if (!met) return null;
  if (readOnly) return <Obstacle text={readOnly} />;
  if (record.conversation.kind === "replay")
    return <Obstacle text="This is a replay, so nothing can be accepted from here." />;
  if (!tool) return <Obstacle text="The gate does not have this tool now." />;
  if (!tool.definitionChange) return <Settled />;
  if (between(met, tool.definitionChange.current).length === 0)
    return <AcceptButton tool={tool.name} definition={met} />;
  return (
    <p role="status">
      It has changed again since this call.{" "}
      <button type="button" class="link" onClick={() => controls.open("definition", tool.name)}>
        Review the latest
      </button>
    </p>
  );
}
