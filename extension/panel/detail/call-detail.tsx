import type { ComponentChildren } from "preact";
import type { CallDetail } from "../messages.js";
import { asksForApproval, isUnresolved } from "../parts/call-looks.js";
import { serverObstacleOf } from "../parts/server-looks.js";
import { ApprovalCard } from "./approval-card.js";
import { Arguments } from "./arguments.js";
import { AttestationSection } from "./attestation-section.js";
import { type CheckMark, Checks } from "./checks.js";
import { DefinitionCard } from "./definition-card.js";
import { DenialSection } from "./denial-section.js";
import { Headline } from "./headline.js";
import { Hashes, IntentSection } from "./intent-section.js";
import { LeakParts } from "./leak-parts.js";
import { OutcomeCard } from "./outcome-card.js";
import { ReceiptSection } from "./receipt-section.js";
import { Remedies } from "./remedies.js";
import { RetryCard } from "./retry-card.js";
import { ToolAnswer } from "./tool-answer.js";
import { WireSection } from "./wire-section.js";

interface CallDetailProps {
  detail: CallDetail;
  /** Why the last thing that a person asked for was not done. */
  refusal?: string | null;
  check?: CheckMark;
  /** What the page offers to do about a changed definition. */
  acceptance?: ComponentChildren;
  /** What the page offers beside Approve and Reject, since a long card hides what is below it. */
  besideAnswer?: ComponentChildren;
  /** What the page offers to do with the call. It goes below the headline. */
  children?: ComponentChildren;
}

/** One whole call. It needs only its record, so any page can embed it. */
export function CallDetailView({ detail, refusal = null, check, acceptance, besideAnswer, children }: CallDetailProps) {
  const { record, canonicalIntent } = detail;
  const obstacle = detail.readOnly ?? serverObstacleOf(record) ?? detail.obstacle ?? refusal;
  const asks = asksForApproval(record);
  const unresolved = isUnresolved(record);
  return (
    <article class="call-detail" data-testid="call-detail">
      {record.dispatchedBy && record.conversation.kind === "live" && record.approval?.state === "granted" && (
        <RetryCard detail={detail} />
      )}
      {asks ? (
        <ApprovalCard detail={detail} obstacle={obstacle}>
          {besideAnswer}
        </ApprovalCard>
      ) : (
        <Headline record={record} />
      )}
      {!asks && <LeakParts record={record} leak={detail.leak} />}
      {unresolved && <OutcomeCard record={record} obstacle={obstacle} />}
      {record.definitionChange && (
        <DefinitionCard tool={record.tool} change={record.definitionChange}>
          {acceptance}
        </DefinitionCard>
      )}
      {children}
      <ToolAnswer record={record} />
      <Checks steps={record.steps} mark={check} />
      <Remedies record={record} />
      {!asks && <Arguments record={record} />}
      {!asks && <Hashes record={record} />}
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
