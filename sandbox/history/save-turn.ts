// Writes a past conversation as a scenario. It is played once, so that it replays the same or says where it does not.
import { dirname, relative, sep } from "node:path";
import { stringify } from "yaml";
import type { Config } from "../config/config.js";
import { DEMO_CONFIG, PRESETS, findConfig } from "../config/locate.js";
import type { ConversationEvent } from "../conversation/events.js";
import { holdsConcealed } from "../record/concealed.js";
import type { CallRecord } from "../record/record.js";
import type { Secrets } from "../record/secrets.js";
import { play } from "../replay/play.js";
import { loadScenario } from "../scenario/scenario.js";
import { MAX_STEPS, type StepEntry } from "../scenario/scenario-schema.js";
import { clip, messageOf, visible } from "../util/text.js";
import { InputError } from "../yaml/problem.js";
import { MAX_FILE_BYTES } from "../yaml/read-text.js";
import { FORMAT_VERSION } from "../yaml/shared-schemas.js";
import type { Past } from "./past.js";
import { type Script, scriptOf } from "./script.js";

const OPENING = "Recorded calls with the results that they got. Look through it for private data before you share it.";
const FROM_RECORDS =
  "Messages with no call after them, and changed stamps: only the audit log of this conversation could be read.";
const UNPLAYED = "A check that this replays as it was recorded";

/** `config` is the conversation's, if that can be opened. Throws an InputError if no scenario can hold it. */
export async function scenarioOf(past: Past, file: string, config: Config | undefined): Promise<string> {
  const events = past.events.map((event) => concealed(event, config?.secrets));
  const script = scriptOf({ ...past, events });
  const textOf = (): string => scenarioText(script, past.records.at(-1)!, file);
  if (!past.exact) script.leftOut.push(FROM_RECORDS);
  if (holdsConcealed(script.turns)) script.leftOut.push("Secrets. A label such as [secret NAME] stands in for each.");

  const unchecked = textOf();
  requireFit(script, unchecked);
  if (!config) script.leftOut.push(`${UNPLAYED}: its configuration cannot be opened.`);
  else
    await dropWhatDiffers(script, unchecked, file, config).catch((error: unknown) =>
      script.leftOut.push(`${UNPLAYED}: ${messageOf(error)}`),
    );
  const text = textOf();
  requireFit(script, text);
  return text;
}

function requireFit({ turns }: Script, text: string): void {
  const [steps, bytes] = [turns.flatMap((turn) => turn.steps).length, Buffer.byteLength(text)];
  if (steps <= MAX_STEPS && bytes <= MAX_FILE_BYTES) return;
  const [size, limit] = steps > MAX_STEPS ? [`${steps} steps`, MAX_STEPS] : [`${bytes} bytes`, MAX_FILE_BYTES];
  throw new InputError(
    `The conversation up to this turn takes ${size}, and a scenario may have ${limit}. Save an earlier turn.`,
  );
}

async function dropWhatDiffers(script: Script, text: string, file: string, config: Config): Promise<void> {
  // Every call has a result, so this reaches no tool of the user's.
  const { played } = await play(
    loadScenario(file, () => text),
    config,
  );
  const steps = script.turns.flatMap((turn) => turn.steps);
  const undone = new Set<StepEntry>();
  for (const [index, { failures }] of played.entries()) {
    const step = steps[index]!;
    if (failures.length === 0) continue;
    const where =
      step.call === undefined ? `The step ${JSON.stringify(step)}` : `The expectation of a call to ${step.call}`;
    script.leftOut.push(
      `${where}, which does not replay as recorded: ${failures[0]!.message} It rested on a secret or on something else that is not in this file, or the configuration has changed since.`,
    );
    if (step.call === undefined) undone.add(step);
    else step.expect = undefined;
  }
  for (const turn of script.turns) turn.steps = turn.steps.filter((step) => !undone.has(step));
}

export function scenarioText(
  { turns, leftOut }: Script,
  last: CallRecord,
  file: string,
  { title = titleOf(last), opening = OPENING } = {},
): string {
  const { config, agent } = last.conversation;
  const scenario = {
    version: FORMAT_VERSION,
    title,
    config: config && configName(config, dirname(file), agent !== undefined),
    // In full, since an agent's calls name files by their full paths.
    agent: agent && { folder: agent.folder },
    host: last.stampedBy === "stand-in" ? "stand-in" : undefined,
    turns,
  };
  const comments = [opening, ...(leftOut.length > 0 ? ["Left out:"] : []), ...leftOut.map((what) => `- ${what}`)];
  const heading = [...new Set(comments)].map((comment) => `# ${visible(comment)}\n`).join("");
  return heading + stringify(scenario, { aliasDuplicateObjects: false, lineWidth: 0 });
}

function titleOf({ userSaid }: CallRecord): string {
  return clip(userSaid?.trim().split("\n")[0] || "A recorded turn", 80);
}

function configName(config: string, folder: string, isAgents: boolean): string | undefined {
  // With no name, the gatehouse.yaml that the project gets later will apply.
  if (isAgents && (config === PRESETS || config === DEMO_CONFIG))
    return findConfig(folder) === DEMO_CONFIG ? undefined : "presets";
  return config === DEMO_CONFIG ? "demo" : relative(folder, config).replaceAll(sep, "/");
}

/** A scenario is made to be shared. An event's type and ids are ours, and stay as they are. */
export function concealed(event: ConversationEvent, secrets: Secrets | undefined): ConversationEvent {
  if (!secrets) return event;
  if (event.type === "said") return { ...event, text: secrets.conceal(event.text) };
  if (event.type === "saw")
    return { ...event, source: secrets.conceal(event.source), content: secrets.conceal(event.content) };
  if (event.type !== "called") return event;
  return { ...event, arguments: secrets.conceal(event.arguments), tampering: secrets.conceal(event.tampering) };
}
