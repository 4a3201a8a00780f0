// Events as far as call records tell them, for a log that has no stored events beside it.
import type { ConversationEvent, EventOf } from "../conversation/events.js";
import { repeatKeyOf, subjectOf } from "../conversation/ledger.js";
import { holdsConcealed } from "../record/concealed.js";
import { outcomeOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import { isJsonObject } from "../util/json.js";

const ATTESTATION_FIELD = "params._meta.channelPolicyAttestation";

/** `complete`: the records start where the conversation does, and Gatehouse was its host. */
export function eventsFromRecords(records: readonly CallRecord[], complete: boolean): ConversationEvent[] {
  const events: ConversationEvent[] = [];
  // A record does not say when its hold ended, only that this was before the next identical call that got past it.
  const holdEnds = new Map<string, ConversationEvent[]>();
  let previous: CallRecord | undefined;

  for (const record of records) {
    const { id, turnId, userSaid, intent, approval, reconciliation } = record;
    const [at, repeatKey] = [Date.parse(record.at), repeatKeyOf(record)];
    const hasReason = (code: string): boolean => record.reasons.some((reason) => reason.code === code);
    if (turnId !== previous?.turnId || userSaid !== previous.userSaid)
      events.push({ type: "said", turnId: turnId ?? "", text: userSaid ?? undefined });
    previous = record;

    const isHeld = hasReason("outcome_unresolved");
    if (!isHeld) events.push(...(holdEnds.get(repeatKey)?.splice(0) ?? []));
    events.push(calledIn(record, complete));
    if (intent && approval && record.verdict === "ALLOW")
      events.push({ type: "approved", id, subject: subjectOf(intent) });
    if (hasReason("approval_rejected")) events.push({ type: "rejected", id, waiting: true });
    const elsewhere = isHeld ? ({ type: "lost", id: "", repeatKey } as const) : undefined;
    events.push({ type: "decided", id, at, auditOnly: !record.enforced, elsewhere });
    events.push({ type: "answered", id, outcome: outcomeOf(record) });

    if (!reconciliation) continue;
    const end: ConversationEvent =
      reconciliation === "released" ? { type: "released", id } : { type: "reconciled", id, found: reconciliation };
    holdEnds.set(repeatKey, [...(holdEnds.get(repeatKey) ?? []), end]);
  }
  return [...events, ...[...holdEnds.values()].flat()];
}

/** Whether the record holds all that its decision rested on: no secret, no changed stamp, no script's definition. */
export function speaksForItself({ arguments: args, reasons, conversation }: CallRecord): boolean {
  const isBeyondRecord = ({ code, field, detail }: CallRecord["reasons"][number]): boolean =>
    detail === "unproven" ||
    (code === "missing_attestation" ? detail === "not_presented" : field === ATTESTATION_FIELD) ||
    (code === "definition_changed" && conversation.kind === "replay");
  return !holdsConcealed(args) && !reasons.some(isBeyondRecord);
}

export function byConversation(records: Iterable<CallRecord>): CallRecord[][] {
  const groups = new Map<string, CallRecord[]>();
  for (const record of records) {
    const group = groups.get(record.conversation.id) ?? [];
    groups.set(record.conversation.id, group);
    group.push(record);
  }
  return [...groups.values()];
}

function calledIn(record: CallRecord, complete: boolean): EventOf<"called"> {
  const { id, tool, stampedBy, arguments: args, reasons, originTags, originEvidence } = record;
  const isUnreadable = reasons.some(({ code, detail }) => code === "malformed_request" || detail === "unreadable");
  // Descriptions, resources and prompts are in no record, so what was seen in them stays as it was.
  const kept = Object.entries(originEvidence).filter(
    ([, sightings]) => !complete || sightings.some(({ seen }) => seen && seen.kind !== "tool" && seen.kind !== "user"),
  );
  const evidence = Object.fromEntries(kept);
  const tags = Object.entries(originTags).filter(([name]) => Object.hasOwn(evidence, name));
  return {
    type: "called",
    id,
    at: Date.parse(record.at),
    tool,
    arguments: isJsonObject(args) && !isUnreadable ? args : undefined,
    stampedBy,
    origins: { originTags: Object.fromEntries(tags), evidence },
  };
}
