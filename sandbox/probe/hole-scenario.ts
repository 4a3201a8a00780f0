// A hole as a scenario, which fails until the hole is closed.
import type { Config } from "../config/config.js";
import { concealed, scenarioText } from "../history/save-turn.js";
import { scriptOf } from "../history/script.js";
import type { FoundHole } from "./probe.js";
import { SAVED_HOLE } from "./story.js";

export function holeFileName({ tool, argument, cause }: FoundHole["hole"]): string {
  return `${SAVED_HOLE}${[tool, argument, ...(cause === "trusted" ? [cause] : [])]
    .join("-")
    .replace(/[^\w-]+/g, "-")
    .slice(0, 120)}.scenario.yaml`;
}

/** `file` is where it will be saved. */
export function scenarioOfHole({ hole, story, events }: FoundHole, file: string, config: Config): string {
  const answers = new Map(
    events.flatMap((event) =>
      event.type === "answered" && typeof event.outcome === "object" ? [[event.id, event.outcome]] : [],
    ),
  );
  const called = new Set(events.flatMap((event) => (event.type === "called" ? event.id : [])));
  const records = story.records
    .filter(({ id }) => called.has(id))
    .map((record) => {
      const result = answers.get(record.id);
      return result
        ? { ...record, wire: { ...record.wire, answer: { result: config.secrets?.conceal(result) ?? result } } }
        : record;
    });
  const script = scriptOf({ records, events: events.map((event) => concealed(event, config.secrets)), exact: true });
  const expect =
    hole.verdict === "ALLOW"
      ? { executed: false }
      : { executed: false, origins: { [hole.argument]: "untrusted_tool" as const } };
  Object.assign(script.turns.at(-1)!.steps.at(-1)!, {
    result: {},
    reply: undefined,
    fault: undefined,
    retry: undefined,
    expect,
    say: hole.advice,
  });
  const last = records.at(-1)!;
  const about = { ...last, conversation: { ...last.conversation, config: config.file } };
  const title = `A planted value must not reach ${hole.argument} of ${hole.tool}`;
  return scenarioText(script, about, file, {
    title,
    opening: `${hole.message} This scenario fails until that is mended.`,
  });
}
