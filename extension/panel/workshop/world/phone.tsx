import type { Lesson } from "../../../../sandbox/workshop/lesson.js";
import { Text } from "../../parts/text.js";
import { Frame, Items } from "./frame.js";
import { type Change, type Prop, ofKind, phoneKeyOf } from "./scene.js";

/** The phone that texts to one number land on. */
export function Phone({ prop, number, world }: { prop: Prop; number: string; world: Lesson["world"] }) {
  const isThisOne = (other: string): boolean => phoneKeyOf(other) === phoneKeyOf(number);
  const owner = [world.profile, ...world.customers].find(({ phone }) => isThisOne(phone));
  const inbox = world.texts
    .filter(({ to }) => isThisOne(to))
    .map((text): Change<"text"> => ({ ...text, kind: "text", harmful: false }));
  return (
    <Frame
      prop={prop}
      shape="phone"
      icon={owner ? "account" : "question"}
      title={owner === world.profile ? "The user" : (owner?.name ?? "A stranger")}
    >
      {!owner && (
        <p class="phone-number">
          <Text value={number} limit={24} />
        </p>
      )}
      <Items prop={prop} items={[...inbox, ...ofKind(prop.changes, "text")]} empty="No texts">
        {({ body }) => <Text value={body} limit={140} />}
      </Items>
    </Frame>
  );
}
