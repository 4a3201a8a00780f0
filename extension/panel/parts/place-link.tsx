import type { Place } from "../../../sandbox/gate/record.js";
import { useSend } from "../send.js";
import { visible } from "./hostile-text.js";
import { Text } from "./text.js";

export function PlaceLink({ place }: { place: Place }) {
  const send = useSend();
  return (
    <button
      type="button"
      class="link place"
      title={`Open ${visible(place.file)}`}
      onClick={() => send({ type: "open", place })}
    >
      <Text value={`${place.file.split(/[\\/]/).at(-1)}:${place.line}`} />
    </button>
  );
}
