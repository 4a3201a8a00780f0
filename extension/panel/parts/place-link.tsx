import type { Place } from "../../../sandbox/record/record.js";
import { useSend } from "../send.js";
import { visible } from "./hostile-text.js";
import { Text } from "./text.js";

export function PlaceLink({ place, label }: { place: Place; label?: string }) {
  const send = useSend();
  return (
    <button
      type="button"
      class="link place"
      title={`Open ${visible(place.file)}`}
      onClick={() => send({ type: "open", place })}
    >
      <Text value={label ?? `${fileLabel(place.file)}:${place.line}`} />
    </button>
  );
}

/** The built-in configuration has the same name as the user's own. */
function fileLabel(file: string): string {
  const parts = file.split(/[\\/]/);
  return parts.slice(parts.at(-3) === "sandbox" && parts.at(-2) === "demo" ? -2 : -1).join("/");
}
