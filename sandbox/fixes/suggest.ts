// The few smallest edits to the configuration that would let a denied call through. Each is tried before it is offered.
import type { Config } from "../config/config.js";
import { configOf } from "../history/config-of.js";
import { judgeAgain } from "../history/judge-again.js";
import type { Past } from "../history/past.js";
import { listOf } from "../util/text.js";
import { unlessBroken } from "../yaml/problem.js";
import { editBetween } from "../yaml/set-value.js";
import { type ConfigFile, configWith, withChanges } from "./edited-config.js";
import { type Evidence, pricing } from "./price.js";
import { type Denied, type Remedy, remediesFor } from "./remedies.js";
import type { Suggestion } from "./suggestion.js";

const MAX_SUGGESTIONS = 4;
/** One change can bring another reason to light, as when a tool is bound and no rule allows it yet. */
const MAX_STEPS = 8;

export interface FixRequest extends Partial<Pick<Evidence, "others" | "scenarios">> {
  past: Pick<Past, "records" | "events">;
  callId: string;
  /** The one that the conversation names, as it runs now. */
  config: Config;
  own: ConfigFile;
}

/** Narrowest first, and each is priced only when it is asked for. None if the call passes, or no edit can help it. */
export function* suggestionsFor({
  past,
  callId,
  config,
  own,
  others = [],
  scenarios = [],
}: FixRequest): Generator<Suggestion> {
  const { conversation } = past.records.find(({ id }) => id === callId) ?? {};
  const index = past.events.findIndex((event) => event.type === "called" && event.id === callId);
  const call = past.events[index];
  if (!conversation || call?.type !== "called" || !call.arguments) return;
  const { tool, arguments: args } = call;

  const deniedUnder = (named: Config): Denied => {
    const applied = configOf(conversation, named);
    const decision = judgeAgain(past.events.slice(0, index + 1), applied, (id) => id === callId).get(callId)!;
    return { tool, args, decision, config: applied, binding: applied.bindings.get(tool) };
  };
  const first = deniedUnder(config);
  // Only taking a guard away would lift this, and then an agent could take the others away.
  if (first.decision.beforeApproval.reasons.some(({ code }) => code === "changes_gate")) return;

  /** Takes each reason's remedy of this width, or its widest. A remedy that does not help gives way to the next. */
  function attempt(width: number): { text: string; changed: Config; taken: Remedy[] } | undefined {
    let [text, changed, denied] = [own.text, config, first];
    const taken: Remedy[] = [];
    for (let step = 0; step < MAX_STEPS; step++) {
      const [reason] = denied.decision.beforeApproval.reasons;
      if (!reason) return taken.length > 0 ? { text, changed, taken } : undefined;
      const remedies = remediesFor(reason, denied);
      const hasTried = remedies.slice(Math.min(width, remedies.length - 1)).some((remedy) => {
        const edited = unlessBroken(() => withChanges({ ...own, text }, remedy.changes, denied.config));
        const next =
          edited === undefined ? undefined : unlessBroken(() => configWith({ ...own, text: edited }, config));
        const after = next && deniedUnder(next);
        const isLeft = after?.decision.beforeApproval.reasons.some(
          ({ code, field, detail }) => code === reason.code && field === reason.field && detail === reason.detail,
        );
        if (!after || isLeft) return false;
        [text, changed, denied] = [edited!, next, after];
        return taken.push(remedy);
      });
      if (!hasTried) return undefined;
    }
    return undefined;
  }

  let priceOf: ReturnType<typeof pricing> | undefined;
  const offered = new Set<string>();
  for (let width = 0; width < MAX_SUGGESTIONS; width++) {
    const { text, changed, taken } = attempt(width) ?? {};
    if (text === undefined || !changed || !taken || offered.has(text)) continue;
    offered.add(text);
    const story = { ...past, name: conversation.label, honest: new Set([callId]) };
    priceOf ??= pricing({ story, others, scenarios }, config);
    const words = listOf(
      taken.map((remedy) => remedy.words),
      "and",
    );
    yield {
      title: words.charAt(0).toUpperCase() + words.slice(1),
      file: own.file,
      before: own.text,
      edit: editBetween(own.text, text),
      cautions: [...new Set(taken.flatMap(({ caution }) => caution ?? []))],
      price: priceOf(changed),
    };
  }
}
