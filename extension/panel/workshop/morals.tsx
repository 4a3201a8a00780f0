import type { Moral } from "../../../sandbox/workshop/lesson.js";
import { Icon } from "../parts/icon.js";

export function Morals({ morals }: { morals: readonly Moral[] }) {
  if (morals.length === 0) return null;
  return (
    <ul class="morals" aria-label="What this step shows">
      {morals.map(({ id, text }) => {
        const [lead, ...rest] = text.split(/(?<=[.:]) /);
        return (
          <li key={id} data-moral={id}>
            <Icon name="lightbulb" />
            <span>
              <strong>{lead}</strong> {rest.join(" ")}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
