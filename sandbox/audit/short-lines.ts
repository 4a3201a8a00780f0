// The short form of a dispatched call's two records. The first holds the whole call, most of it packed. The last holds
// what changed, and the fields that programs read most.
import { type CallRecord, type Check, RECORD_VERSION } from "../record/record.js";
import { isJsonObject } from "../util/json.js";
import { pack, unpack } from "./packing.js";

export const SHORT_VERSION = 2;
/** What a last line's dispatch step says if it has no `detail`. Like the dictionary, this is part of the format. */
const USUAL_DETAIL = "The tool ran once, with exactly these arguments.";

type Stored = Record<string, unknown>;

/** The JSON of the record that goes out before dispatch, or undefined if it has no short form. */
export function packFirst(record: CallRecord): string | undefined {
  const { id, at, pending, tool, arguments: args, verdict, executed, intentHash, intent } = record;
  if (!pending || executed !== null) return undefined;
  const plain = { version: SHORT_VERSION, id, at, pending, tool, arguments: args, verdict, executed, intentHash };
  // What stands on the line in plain keeps only its place among the keys.
  const isCopied = intent && isSame(intent.action.parameters, args);
  const packed = pack({
    ...record,
    id: 0,
    at: 0,
    tool: 0,
    arguments: 0,
    intentHash: 0,
    intent: isCopied ? { ...intent, action: { ...intent.action, parameters: 0 } } : intent,
  });
  return packed && JSON.stringify({ ...plain, packed });
}

/** The JSON of the record that follows `first`, or undefined if it differs in more than a dispatch can change. */
export function packLast(record: CallRecord, first: CallRecord): string | undefined {
  const { conversation, wire, grant, steps } = record;
  const dispatch = steps.at(-1);
  const onlyWentOn =
    !record.pending &&
    dispatch?.name === "dispatch" &&
    steps.length === first.steps.length &&
    steps.every((step, index) => step === dispatch || isSame(step, first.steps[index])) &&
    isSame(conversation, first.conversation) &&
    isSame(wire.meta, first.wire.meta) &&
    grant?.id === first.grant?.id &&
    grant?.expiresAt === first.grant?.expiresAt;
  if (!onlyWentOn) return undefined;

  const short: Stored = {
    version: SHORT_VERSION,
    id: record.id,
    conversation: { id: conversation.id },
    at: record.at,
    pending: false,
    tool: record.tool,
    arguments: record.arguments,
    target: record.target,
    intentHash: record.intentHash,
    verdict: record.verdict,
    executed: record.executed,
    dispatchedBy: record.dispatchedBy,
    enforced: record.enforced,
    mode: record.mode,
    summary: record.summary,
    originTags: record.originTags,
    reasons: record.reasons,
    denial: record.denial,
    retryOf: record.retryOf,
    approval: record.approval,
    grant: grant && { finalized: grant.finalized },
    reconciliation: record.reconciliation,
    cannotReconcile: record.cannotReconcile,
    wire: { id: wire.id, answer: wire.answer },
    dispatch: shortStep(dispatch, steps),
  };
  const [now, before] = [record as Stored, first as Stored];
  for (const field in before) if (now[field] === undefined && !(field in short)) return undefined;
  for (const field in now) {
    const [value, was] = [now[field], before[field]];
    if (value !== was && !(field in short) && field !== "steps" && !isSame(value, was)) short[field] = value;
  }
  return JSON.stringify(short);
}

export function isShort(stored: unknown): stored is Stored {
  return isJsonObject(stored) && stored["version"] === SHORT_VERSION && typeof stored["id"] === "string";
}

/** The caller validates what this and `unpackLast` give. A damaged line gives what stands on it in plain. */
export function unpackFirst({ packed, ...plain }: Stored): Stored {
  try {
    const rest = unpack(packed as string) as Stored & { intent: { action: Stored } | null };
    if (rest.intent?.action["parameters"] === 0) rest.intent.action["parameters"] = plain["arguments"];
    return { ...rest, ...plain, version: RECORD_VERSION };
  } catch {
    return { ...UNREADABLE, ...plain, version: RECORD_VERSION };
  }
}

export function unpackLast({ dispatch, ...short }: Stored, first: CallRecord = UNREADABLE): Stored {
  const { cannotReconcile: _, dispatchedBy: __, ...kept } = first;
  const { at, ...step } = { ...(dispatch as Stored) };
  const place = typeof at === "number" ? first.steps[at]?.at : at;
  return {
    ...kept,
    ...short,
    version: RECORD_VERSION,
    conversation: { ...first.conversation, ...(short["conversation"] as Stored) },
    steps: [
      ...first.steps.slice(0, -1),
      { name: "dispatch", detail: USUAL_DETAIL, ...step, ...(!!place && { at: place }) },
    ],
    grant: first.grant && { ...first.grant, ...(short["grant"] as Stored) },
    wire: { ...first.wire, ...(short["wire"] as Stored) },
  };
}

/** A place that an earlier step has too is given as that step's index, since it holds a path. */
function shortStep({ status, detail, durationMs, at, parts }: Check, steps: Check[]): Stored {
  const earlier = at ? steps.findIndex((other) => isSame(other.at, at)) : -1;
  return {
    status,
    detail: detail === USUAL_DETAIL ? undefined : detail,
    durationMs,
    at: earlier >= 0 && earlier < steps.length - 1 ? earlier : at,
    parts,
  };
}

/** Whether the two have the same JSON. Several times quicker than `isDeepStrictEqual`, and it minds the order of keys. */
function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  const [keys, otherKeys] = [Object.keys(one), Object.keys(other)];
  return (
    Array.isArray(one) === Array.isArray(other) &&
    keys.length === otherKeys.length &&
    keys.every((key, index) => key === otherKeys[index] && isSame((one as Stored)[key], (other as Stored)[key]))
  );
}

/** Stands in for a first line that is damaged or missing, so that the call can still be looked at. */
const UNREADABLE: CallRecord = {
  version: RECORD_VERSION,
  id: "",
  conversation: { id: "", kind: "live", label: "A call whose first line is damaged" },
  at: "",
  pending: true,
  tool: "",
  arguments: null,
  target: null,
  consequential: [],
  turnId: null,
  receipt: null,
  userSaid: null,
  stampedBy: "client",
  intentHash: null,
  intent: null,
  argumentsDigest: null,
  verdict: "ALLOW",
  executed: null,
  enforced: true,
  mode: "enforce",
  locksOff: [],
  usedAiInvocationForAuthz: false,
  summary: "This call's line in the log is damaged.",
  originTags: {},
  originEvidence: {},
  attestation: null,
  steps: [],
  reasons: [],
  denial: null,
  retryOf: null,
  approval: null,
  grant: null,
  reconciliation: null,
  auditError: null,
  wire: { id: null, meta: null, answer: null },
};
