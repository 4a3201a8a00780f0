import { Text } from "../../parts/text.js";
import { Frame, Items } from "./frame.js";
import { type Prop, ofKind } from "./scene.js";

export function OtherEffects({ prop }: { prop: Prop }) {
  return (
    <Frame prop={prop} shape="window" icon="tools" title="Other effects">
      <Items prop={prop} items={ofKind(prop.changes, "other")} empty="None">
        {(effect) => (
          <>
            <strong>
              <Text value={effect.tool} limit={40} />
            </strong>{" "}
            <Text value={JSON.stringify(effect.arguments)} limit={60} />
          </>
        )}
      </Items>
    </Frame>
  );
}
