import type { GateRun } from "../../../sandbox/workshop/lesson.js";
import { Text } from "../parts/text.js";
import { SCRIPT_BROKE } from "./looks.js";
import { Marked } from "./marked.js";

/** Why a gate's replay ends before the script does. */
export function CutShort({ gate: { cutShort, broke } }: { gate: GateRun }) {
  if (cutShort === null) return null;
  return (
    <p>
      {broke && <Marked mark={SCRIPT_BROKE} />} <Text value={cutShort} />
    </p>
  );
}
