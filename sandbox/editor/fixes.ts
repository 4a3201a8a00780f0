// The fixes for one call, priced against the workspace's recent calls and its scenarios.
import { dirname } from "node:path";
import { suggestionsFor } from "../fixes/suggest.js";
import type { Suggestion } from "../fixes/suggestion.js";
import { configOf } from "../history/config-of.js";
import { judgeAgain } from "../history/judge-again.js";
import type { Past } from "../history/past.js";
import { isBuiltIn } from "./built-in.js";
import type { FixTarget } from "./fix-target.js";
import type { Result } from "./protocol.js";
import { type GiveWay, storiesUnder } from "./stories.js";

/** Each is judged again for each fix. */
const MAX_OTHER_CALLS = 300;

interface FixesRequest extends FixTarget {
  callId: string;
  past: Past;
  /** The latest first. Each is read only if it is needed. */
  recent: Iterable<Past>;
  folder: string | null;
}

export async function fixesFor(request: FixesRequest, giveWay: GiveWay): Promise<Result<"suggestFixes">> {
  const { callId, past, recent, config, own, obstacle, folder } = request;
  const { conversation } = past.records.at(-1)!;
  const now = judgeAgain(past.events, configOf(conversation, config), (id) => id === callId).get(callId);
  if (now?.beforeApproval.verdict === "ALLOW")
    return { fixes: [], passesNow: true, obstacle, pricedOn: { calls: 0, scenarios: 0 } };

  const others: Past[] = [];
  let calls = 0;
  for (const other of recent) {
    if (calls >= MAX_OTHER_CALLS) break;
    const isOwn = other.records.at(-1)!.conversation.id === conversation.id;
    if (isOwn || calls + other.records.length > MAX_OTHER_CALLS) continue;
    others.push(other);
    calls += other.records.length;
  }
  const { stories } = await storiesUnder(config, isBuiltIn(config.file) ? folder : dirname(config.file), giveWay);

  const fixes: Suggestion[] = [];
  for (const fix of suggestionsFor({ past, callId, config, own, others, scenarios: stories })) {
    // A call that was sent again shares its earlier calls with the original's conversation.
    const verdicts = [...new Map(fix.price.verdicts.map((change) => [change.id, change])).values()];
    fixes.push({ ...fix, price: { ...fix.price, verdicts } });
    await giveWay();
  }
  const ids = new Set([past, ...others].flatMap(({ records }) => records.map(({ id }) => id)));
  const pricedOn = { calls: ids.size - 1, scenarios: stories.length };
  return { fixes, passesNow: false, obstacle, pricedOn };
}
