import type { Place } from "../../../sandbox/gate/record.js";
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
      <Text value={label ?? `${place.file.split(/[\\/]/).at(-1)}:${place.line}`} />
    </button>
  );
}
