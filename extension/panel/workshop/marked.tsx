import { Icon } from "../parts/icon.js";
import type { Mark } from "./looks.js";

export function Marked({ mark: { label, icon, tone } }: { mark: Mark }) {
  return (
    <span class="marked" data-tone={tone}>
      <Icon name={icon} />
      {label}
    </span>
  );
}
