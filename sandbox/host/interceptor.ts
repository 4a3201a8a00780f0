import { type Runtime, systemRuntime } from "../guard/runtime.js";
import { digestArguments } from "../intent/canonical.js";
import { copyArguments } from "../intent/limits.js";
import type { Source } from "../origins/memory.js";
import { type OriginTag, type Sighting, weakest } from "../origins/origin.js";
import type { HostPolicy } from "../origins/policy.js";
import { OriginTracker, type TracedCall, type TracedValue } from "../origins/tracker.js";
import type { Json, JsonObject } from "../util/json.js";
import { isoTime } from "../util/time.js";
import { type HostKey, STAMP_LIFETIME_MS } from "./stamps.js";

const MAX_SIGHTINGS_PER_ARGUMENT = 12;

export interface InterceptorOptions {
  key: HostKey;
  /** Read at each call, so that a new configuration applies to a conversation that is under way. */
  policy: () => HostPolicy;
  runtime?: Runtime;
  /** The model's name, for the receipt. */
  model?: string;
}

export interface StampedCall {
  /** To send as `params._meta`. */
  meta: JsonObject;
  /** Call it with the result, or with "denied" if nothing ran, or with "unknown" if the answer was lost. */
  settle: (outcome: JsonObject | "denied" | "unknown") => void;
}

export interface Tagging extends Pick<StampedCall, "settle"> {
  argumentsDigest: string;
  originTags: Record<string, OriginTag>;
  evidence: Record<string, Sighting[]>;
}

/** The host's side of one conversation: it sees what the model sees, and stamps each call. It decides nothing. */
export class Interceptor {
  readonly #options: InterceptorOptions;
  readonly #runtime: Runtime;
  readonly #tracker: OriginTracker;
  readonly #writesUnderWay = new Set<TracedCall>();
  #turn: { turnId: string; userIntent?: string } | undefined;

  constructor(options: InterceptorOptions) {
    this.#options = options;
    this.#runtime = options.runtime ?? systemRuntime;
    this.#tracker = new OriginTracker(() => options.policy().limits.originMemory);
  }

  /** Starts a turn, with the user's own message if it is known. Earlier turns are remembered. */
  beginTurn(userMessage?: string): void {
    this.#turn = {
      turnId: `turn-${this.#runtime.newId().slice(0, 8)}`,
      ...(userMessage && { userIntent: userMessage }),
    };
    if (userMessage) this.#tracker.sawUser(userMessage);
  }

  /** Takes in a resource, a prompt or a tool's definition. None of them is ever trusted. */
  saw(kind: Exclude<Source["kind"], "user" | "tool">, name: string, content: Json): void {
    this.#tracker.sawUntrusted({ kind, source: name }, content);
  }

  /** Works out the origins of a call's arguments, and signs nothing. Undefined for arguments that cannot be hashed. */
  tag(tool: string, args: unknown): Tagging | undefined {
    const { bindings, limits } = this.#options.policy();
    const copy = copyArguments(args, limits);
    if (!copy.ok) return undefined;

    const binding = bindings.get(tool);
    const argumentsDigest = digestArguments(copy.arguments);
    const values = new Map(Object.entries(copy.arguments).map(([name, value]) => [name, this.#tracker.trace(value)]));
    const call: TracedCall = { tool, argumentsDigest, binding, values };
    if (!binding?.readOnly) this.#writesUnderWay.add(call);
    const { originTags, evidence } = tagSensitive(call);
    return { argumentsDigest, originTags, evidence, settle: (outcome) => this.#settle(call, outcome) };
  }

  stamp(tool: string, args: unknown = {}): StampedCall {
    if (!this.#turn) this.beginTurn();
    const { key, model, policy } = this.#options;
    const meta: JsonObject = { aiInvocation: { ...this.#turn, ...(model && { model }) } };
    const tagging = this.tag(tool, args);
    // The gate refuses what cannot be hashed, so there is nothing to vouch for.
    if (!tagging) return { meta, settle: () => {} };

    const { argumentsDigest, originTags, evidence, settle } = tagging;
    const {
      bindings,
      host: { issuer, audience, channels },
    } = policy();
    const binding = bindings.get(tool);
    const now = this.#runtime.now();
    const expiresAt = isoTime(now + STAMP_LIFETIME_MS);

    if (binding?.channel !== undefined && channels.includes(binding.channel)) {
      const { channel } = binding;
      const [issuedAt, nonce] = [isoTime(now), this.#runtime.newId()];
      const attestation: JsonObject = {
        channel,
        toolName: tool,
        argumentsDigest,
        issuer,
        audience,
        expiresAt,
        issuedAt,
        nonce,
      };
      attestation["mac"] = key.sign(attestation);
      meta["channelPolicyAttestation"] = attestation;
    }
    if (binding && binding.sensitive.size > 0) {
      const proof: JsonObject = { toolName: tool, argumentsDigest, issuer, audience, expiresAt, evidence };
      proof["mac"] = key.sign({ originTags, ...proof });
      meta["originTags"] = originTags;
      meta["originProof"] = proof;
    }
    return { meta, settle };
  }

  #settle(call: TracedCall, outcome: JsonObject | "denied" | "unknown"): void {
    if (outcome === "denied") return void this.#writesUnderWay.delete(call);
    // A write that has not answered yet may already show in this result.
    for (const write of this.#writesUnderWay) this.#tracker.wrote(write);
    this.#writesUnderWay.clear();
    if (outcome !== "unknown") this.#tracker.sawResult(call, outcome);
  }
}

function tagSensitive({ binding, values }: TracedCall): Pick<Tagging, "originTags" | "evidence"> {
  const originTags: Record<string, OriginTag> = {};
  const evidence: Record<string, Sighting[]> = {};
  for (const [name, { origins: allowed }] of binding?.sensitive ?? []) {
    const traced = values.get(name);
    if (!traced) continue;
    // One tag stands for the whole list, so it must not hide an item that the binding would refuse.
    const refused = traced.filter(({ origin }) => origin === null || !allowed.includes(origin));
    const origin =
      traced.length === 0 ? "composed" : weakest((refused.length > 0 ? refused : traced).map((value) => value.origin));
    if (origin) originTags[name] = origin;
    const decisive = (value: TracedValue): boolean => value.origin === origin;
    const ordered = [...traced.filter(decisive), ...traced.filter((value) => !decisive(value))];
    evidence[name] = ordered.flatMap((value) => value.sightings).slice(0, MAX_SIGHTINGS_PER_ARGUMENT);
  }
  return { originTags, evidence };
}
