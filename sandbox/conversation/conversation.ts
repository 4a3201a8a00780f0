import { digestArguments } from "../intent/canonical.js";
import type { HostPolicy } from "../origins/policy.js";
import { type Origins, tagSensitive } from "../origins/tags.js";
import { OriginTracker, type TracedCall } from "../origins/tracker.js";
import { keepLatest } from "../util/keep-latest.js";
import type { ConversationEvent, EventOf, EventSink } from "./events.js";

/** A host may never report an answer. One to a call that was dropped here is taken in as untrusted. */
const MAX_OPEN_CALLS = 1000;
const WARN_AT = 0.8;

export interface ConversationOptions {
  id: string;
  /** Read at each call, so that a new configuration applies to a conversation that is under way. */
  policy: () => HostPolicy;
  /** Its events so far. They are not passed on again. */
  past?: Iterable<ConversationEvent>;
  eventsTo?: EventSink;
}

/** An id, and a fold over events: what was said and seen, and so where each value came from. It has no connection. */
export class Conversation {
  readonly id: string;
  /** Where the gate, too, puts its events about this conversation's calls. */
  readonly eventsTo: EventSink | undefined;
  readonly #policy: () => HostPolicy;
  readonly #tracker: OriginTracker;
  readonly #open = new Map<string, TracedCall>();
  readonly #writesUnderWay = new Set<TracedCall>();
  readonly #answersToFold: EventOf<"answered">[] = [];
  #turn: EventOf<"said"> | undefined;
  #calls = 0;

  constructor({ id, policy, past = [], eventsTo }: ConversationOptions) {
    this.id = id;
    this.eventsTo = eventsTo;
    this.#policy = policy;
    this.#tracker = new OriginTracker(policy);
    for (const event of past) this.#fold(event);
  }

  get turn(): EventOf<"said"> | undefined {
    return this.#turn;
  }

  /** Set while the tracker is near its limit, or past it. */
  get warning(): string | undefined {
    const { share } = this.#tracker;
    if (share < WARN_AT) return undefined;
    const state =
      share < 1
        ? `has used ${Math.floor(share * 10) * 10}% of its memory. Once that is full,`
        : "has filled its memory, so";
    return `This conversation ${state} a person is asked about every value that it cannot trace. Start a new one, or raise limits.originMemory.`;
  }

  get nextCallId(): string {
    return `${this.id}#${this.#calls + 1}`;
  }

  add(event: ConversationEvent): void {
    this.#foldAnswers();
    this.eventsTo?.(event);
    this.#fold(event);
  }

  /** Reading a result takes time, so it waits until the client has been sent it, or until the next event. */
  addWithoutDelaying(answer: EventOf<"answered">): void {
    this.eventsTo?.(answer);
    this.#answersToFold.push(answer);
    process.nextTick(this.#foldAnswers);
  }

  /** Undefined for a call that has been answered, or whose arguments could not be read. */
  originsOf(callId: string): (Origins & { argumentsDigest: string }) | undefined {
    const call = this.#open.get(callId);
    if (!call) return undefined;
    const { tool, argumentsDigest, isPrivate } = call;
    const own = isPrivate ? ({ kind: "tool", source: tool, argumentsDigest } as const) : undefined;
    const exposure = this.#policy().readsExposure ? this.#tracker.exposure.now(own) : undefined;
    return { argumentsDigest, ...tagSensitive(call, this.#tracker), ...(exposure && { exposure }) };
  }

  readonly #foldAnswers = (): void => {
    for (const answer of this.#answersToFold.splice(0)) this.#fold(answer);
  };

  #fold(event: ConversationEvent): void {
    switch (event.type) {
      case "said":
        this.#turn = event;
        if (event.text) this.#tracker.sawUser(event.text);
        return;
      case "saw":
        return this.#tracker.sawUntrusted({ kind: event.kind, source: event.source }, event.content);
      case "called":
        return this.#called(event);
      case "answered":
        return this.#answered(event);
      case "resumed":
        this.#noteWrites();
        return this.#open.clear();
      case "forgot":
        return this.#tracker.forgot();
    }
  }

  #called({ id, tool, arguments: args }: EventOf<"called">): void {
    this.#calls++;
    if (!args) return;
    const binding = this.#policy().bindings.get(tool);
    const values = new Map(Object.entries(args).map(([name, value]) => [name, this.#tracker.trace(value, tool)]));
    const isPrivate = binding?.isPrivate?.(args, this.#tracker.exposure.now()) ?? false;
    const argumentsDigest = digestArguments(args);
    const call: TracedCall = { tool, arguments: args, argumentsDigest, binding, isPrivate, values };
    if (!binding?.readOnly) this.#writesUnderWay.add(call);
    keepLatest(this.#open, id, call, MAX_OPEN_CALLS);
  }

  #answered({ id, outcome }: EventOf<"answered">): void {
    const call = this.#open.get(id);
    this.#open.delete(id);
    if (outcome === "denied") {
      if (call) this.#writesUnderWay.delete(call);
      return;
    }
    // A write that has not answered yet may already show in this result.
    this.#noteWrites();
    if (outcome === "unknown") return;
    if (call) this.#tracker.sawResult(call, outcome);
    else this.#tracker.sawUntrusted({ kind: "tool", source: "" }, outcome);
  }

  #noteWrites(): void {
    for (const write of this.#writesUnderWay) this.#tracker.wrote(write);
    this.#writesUnderWay.clear();
  }
}
