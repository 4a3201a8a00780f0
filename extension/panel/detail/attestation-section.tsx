import type { CallRecord } from "../../../sandbox/record/record.js";
import { Code, Fold } from "./blocks.js";

export function AttestationSection({ record: { attestation, stampedBy } }: { record: CallRecord }) {
  return (
    <Fold title="Attestation" note={attestation ? undefined : "none"} value={attestation}>
      <p class="muted">
        {attestation
          ? "The host's key for this one call. Its MAC is cut short here, so that a copy opens nothing."
          : "The call came with no key. Only a tool on an outbound channel needs one."}{" "}
        {stampedBy === "stand-in"
          ? "Gatehouse stood in for the host and stamped this call."
          : "The client stamped this call."}
      </p>
      {attestation && <Code value={attestation} />}
    </Fold>
  );
}
