import type { CallDetail } from "../messages.js";
import { Arguments } from "./arguments.js";
import { AttestationSection } from "./attestation-section.js";
import { Checks } from "./checks.js";
import { DenialSection } from "./denial-section.js";
import { Headline } from "./headline.js";
import { Hashes, IntentSection } from "./intent-section.js";
import { ReceiptSection } from "./receipt-section.js";
import { WireSection } from "./wire-section.js";

/** One whole call. It needs only its record, so any page can embed it. */
export function CallDetailView({ detail: { record, canonicalIntent } }: { detail: CallDetail }) {
  return (
    <article class="call-detail" data-testid="call-detail">
      <Headline record={record} />
      <Checks steps={record.steps} />
      <Arguments record={record} />
      <Hashes record={record} />
      <div>
        <DenialSection record={record} />
        <IntentSection intent={record.intent} canonicalIntent={canonicalIntent} />
        <AttestationSection record={record} />
        <ReceiptSection record={record} />
        <WireSection record={record} />
      </div>
    </article>
  );
}
