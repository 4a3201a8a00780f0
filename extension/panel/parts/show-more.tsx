import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "./format.js";

const FIRST_ITEMS = 20;
const MORE_ITEMS = 200;

export function ShowMore({ left, unit, onClick }: { left: number; unit: string; onClick: () => void }) {
  if (left <= 0) return null;
  return (
    <button type="button" class="link show-more" onClick={onClick}>
      Show more ({count(left, unit)} left)
    </button>
  );
}

interface LongListProps<Item> {
  items: readonly Item[];
  unit: string;
  class: string;
  children: (item: Item, index: number) => ComponentChildren;
}

/** A list whose length the caller of a tool may choose. */
export function LongList<Item>({ items, unit, class: className, children }: LongListProps<Item>) {
  const [shown, setShown] = useState(FIRST_ITEMS);
  if (items.length === 0) return null;
  return (
    <>
      <ul class={className}>
        {items.slice(0, shown).map((item, index) => (
          <li key={index}>{children(item, index)}</li>
        ))}
      </ul>
      <ShowMore left={items.length - shown} unit={unit} onClick={() => setShown(shown + MORE_ITEMS)} />
    </>
  );
}
