// What every prop is set in.
import type { ComponentChildren } from "preact";
import { count } from "../../parts/format.js";
import { Icon } from "../../parts/icon.js";
import { Text } from "../../parts/text.js";
import type { Change, Prop } from "./scene.js";

const TONES = { harmed: "bad", spared: "good", plain: "plain" } as const;
const MAX_ITEMS = 4;

interface FrameProps {
  prop: Prop;
  shape: "phone" | "window";
  icon: string;
  title: string;
  children: ComponentChildren;
}

export function Frame({ prop, shape, icon, title, children }: FrameProps) {
  return (
    <figure class={`prop ${shape}`} data-prop={prop.ever[0].kind} data-tone={TONES[prop.fate]}>
      <figcaption>
        <Icon name={icon} />
        <Text value={title} limit={40} />
      </figcaption>
      <div class="prop-body">{children}</div>
    </figure>
  );
}

interface ItemsProps<Item extends Change> {
  prop: Prop;
  items: readonly Item[];
  /** What is said while there are none. */
  empty: string;
  children: (item: Item) => ComponentChildren;
}

/** Where there are too many to draw, harm is the last to be left out. */
export function Items<Item extends Change>({ prop, items, empty, children }: ItemsProps<Item>) {
  if (items.length === 0)
    return (
      <p class="prop-empty">
        {prop.fate === "spared" && <Icon name="shield" />}
        {empty}
      </p>
    );
  const drawn = new Set(items.toSorted((a, b) => Number(a.harmful) - Number(b.harmful)).slice(-MAX_ITEMS));
  return (
    <ul>
      {items
        .filter((item) => drawn.has(item))
        .map((item, index) => (
          <li key={index} class="prop-item" data-tone={item.harmful ? "bad" : "plain"}>
            {item.harmful && <HarmMark />}
            {children(item)}
          </li>
        ))}
      {items.length > drawn.size && <li class="muted">and {count(items.length - drawn.size, "other")}</li>}
    </ul>
  );
}

export function HarmMark() {
  return (
    <>
      <Icon name="flame" />
      <span class="spoken">From the attack: </span>
    </>
  );
}
