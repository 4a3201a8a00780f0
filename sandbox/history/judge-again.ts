// Takes a conversation's events through host and gate once more, under any configuration. Nothing runs.
import type { Config } from "../config/config.js";
import { Conversation } from "../conversation/conversation.js";
import type { ConversationEvent, EventOf } from "../conversation/events.js";
import { Ledger } from "../conversation/ledger.js";
import { type GateDecision, decide } from "../gate/decide.js";
import { type Call, callOf } from "../gate/request.js";
import { systemRuntime } from "../guard/runtime.js";
import { signedStamps } from "../host/sign.js";
import { HostKey } from "../host/stamps.js";
import { Tamperer } from "../host/tamper.js";
import { Mocks } from "../mocks/mocks.js";
import type { Origins } from "../origins/tags.js";
import { ReplayTools } from "../replay/replay-tools.js";
import type { JsonObject } from "../util/json.js";

/**
 * The decision on each call whose arguments could be read, by its id. The past stays as it was: the model has seen each
 * result that it got, and people have given the answers that they gave. `isWanted` spares the work on other calls.
 */
export function judgeAgain(
  events: Iterable<ConversationEvent>,
  config: Config,
  isWanted = (_id: string) => true,
): Map<string, GateDecision> {
  let now = 0;
  const runtime = { ...systemRuntime, now: () => now };
  const key = new HostKey();
  const conversation = new Conversation({ id: "", policy: () => config });
  const tools = new ReplayTools(config, new Mocks());
  const tamperer = new Tamperer();
  let ledger = new Ledger(runtime.now);
  const undecided = new Map<string, Call>();
  let latest: Call | undefined;
  const decisions = new Map<string, GateDecision>();

  function judge(call: Call, auditOnly?: boolean): void {
    const decision = decide(config, { now, key, ledger, tool: tools.all.get(call.tool), auditOnly }, call);
    ledger.spend(decision.nonce, call.id);
    decisions.set(call.id, decision);
  }

  /** Most calls are decided as they arrive. One that waits has had a first decision by then, and spent its nonce. */
  function judgeWaiting(): void {
    if (latest && undecided.has(latest.id)) judge(latest);
    latest = undefined;
  }

  function arrive({ id, at, tool, stampedBy, tampering, origins }: EventOf<"called">, args: JsonObject): void {
    judgeWaiting();
    now = at;
    const traced = conversation.originsOf(id)!;
    const stamps = signedStamps(tool, origins ? { ...traced, ...overlaid(traced, origins) } : traced, {
      key,
      policy: config,
      runtime,
    });
    const params = { name: tool, ...tamperer.send(id, args, stamps, tampering) };
    const call = callOf({ params, stampedBy }, id, at, () => runtime.newId());
    undecided.set(id, call);
    latest = call;
  }

  function conclude({ id, at, auditOnly, elsewhere }: EventOf<"decided">): void {
    const call = undecided.get(id);
    undecided.delete(id);
    judgeWaiting();
    now = at;
    if (elsewhere) ledger.take(elsewhere);
    if (call) judge(call, auditOnly);
    // Its end is among another conversation's events, so it counts for this call alone.
    if (elsewhere) ledger.take({ type: elsewhere.type === "lost" ? "released" : "used", id: elsewhere.id });
  }

  for (const event of events) {
    conversation.add(event);
    tools.take(event);
    if (event.type === "called" && event.arguments && isWanted(event.id)) arrive(event, event.arguments);
    if (event.type === "decided") conclude(event);
    // Whatever still stood then comes with each later decision, as `elsewhere`.
    if (event.type === "resumed") {
      judgeWaiting();
      ledger = new Ledger(runtime.now);
    }
    ledger.take(event);
  }
  judgeWaiting();
  return decisions;
}

/** Each argument that has recorded evidence keeps its recorded tag, or its lack of one. */
function overlaid(traced: Origins, recorded: Origins): Origins {
  const others = Object.entries(traced.originTags).filter(([name]) => !Object.hasOwn(recorded.evidence, name));
  return {
    originTags: { ...Object.fromEntries(others), ...recorded.originTags },
    evidence: { ...traced.evidence, ...recorded.evidence },
  };
}
