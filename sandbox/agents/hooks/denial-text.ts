import type { CallRecord } from "../../record/record.js";
import { quoteName, visible } from "../../util/text.js";
import type { HookAnswer } from "../background/protocol.js";

/** `reason` is for the model, and quotes no value. `notice` is for the person. */
export function denialOf({
  tool,
  verdict,
  reasons,
  remedies = [],
  summary,
  approval,
}: CallRecord): HookAnswer["denial"] {
  const call = `Gatehouse ${verdict === "ESCALATE" ? "held" : "denied"} this call to ${quoteName(tool)}`;
  const how =
    approval?.state === "open"
      ? "Run `gatehouse approve` in a terminal to see why and to answer, or open the Gatehouse panel."
      : "Run `gatehouse review` in a terminal to see why, or open the Gatehouse panel.";
  const forUser =
    approval?.state === "open" ? [] : ["The user can see why with `gatehouse review`, or in the Gatehouse panel."];
  return {
    reason: [`${call}, and it did not run.`, ...reasons.map(({ message }) => message), ...remedies, ...forUser].join(
      " ",
    ),
    notice: visible(`${call}. ${summary} ${how}`),
  };
}
