import { useEffect, useRef } from "preact/hooks";
import { DefinitionCard } from "../detail/definition-card.js";
import { Icon } from "../parts/icon.js";
import { IconButton } from "../parts/icon-button.js";
import { Text } from "../parts/text.js";
import { AcceptButton } from "./acceptance.js";
import type { LiveFormProps } from "./form-frame.js";

/** A pinned tool's definition as it is now, whether or not a call has met it. */
export function DefinitionReview({ controls, onClose }: LiveFormProps) {
  const name = controls.view.tool ?? "";
  const tool = controls.toolNamed(name);
  // Once the change that it showed is accepted, it has nothing left to say.
  const reviewed = useRef<string | null>(null);
  useEffect(() => {
    if (tool?.definitionChange) reviewed.current = name;
    else if (tool && reviewed.current === name) onClose();
  });
  const close = <IconButton icon="close" label="Close" onClick={onClose} />;
  if (tool?.definitionChange) {
    return (
      <DefinitionCard tool={name} change={tool.definitionChange} corner={close}>
        <AcceptButton tool={name} definition={tool.definitionChange.current} />
      </DefinitionCard>
    );
  }
  return (
    <div class="card" data-tone={tool ? "good" : "plain"}>
      <div class="card-title">
        <Icon name={tool ? "pinned" : "circle-slash"} />
        <h2 aria-live="polite">
          <Text value={name} limit={80} /> {tool ? "has no change left to accept" : "is not offered now"}
        </h2>
        {close}
      </div>
    </div>
  );
}
