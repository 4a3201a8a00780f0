// Judges the calls of a transcript as hooks would have, and runs nothing.
import { basename, dirname } from "node:path";
import type { Config } from "../config/config.js";
import { withPresets } from "../config/presets.js";
import { Conversation } from "../conversation/conversation.js";
import type { EventSink } from "../conversation/events.js";
import { Gate } from "../gate/gate.js";
import { isUnder, pathForm } from "../origins/kinds/path.js";
import { systemRuntime } from "../guard/runtime.js";
import { HostKey } from "../host/stamps.js";
import type { CallRecord } from "../record/record.js";
import type { AgentCall } from "./agent-event.js";
import { AgentHost } from "./agent-host.js";
import { AGENT_TITLES } from "./names.js";
import type { Transcript } from "./transcripts/open.js";

/** A call that has no result after this many later ones is given out without, so that memory stays flat. */
const MAX_UNANSWERED = 200;

export interface ReviewOptions {
  /** Default: the transcript's own. */
  conversationId?: string;
  eventsTo?: EventSink;
}

/** One record for each call, in order. The calls have been made, so nothing is enforced and every result is taken in. */
export async function* review(
  transcript: Transcript,
  own: Config | undefined,
  { conversationId: id = transcript.id, eventsTo }: ReviewOptions = {},
): AsyncGenerator<CallRecord> {
  const { file, format } = transcript;
  const folder = folderOf(transcript, own);
  const config = withPresets(own, folder);
  const about: CallRecord["conversation"] = {
    id,
    kind: "replay",
    label: `${AGENT_TITLES[format]}: ${basename(file)}`,
    config: config.file,
    agent: { name: format, folder, transcript: file },
  };
  let now = 0;
  const shared = { key: new HostKey(), policy: () => config, runtime: { ...systemRuntime, now: () => now } };
  const gate = new Gate({ ...shared, tool: () => undefined });
  const host = new AgentHost({ ...shared, gate, conversation: new Conversation({ id, ...shared, eventsTo }) });
  const unsent: { call: AgentCall; record: CallRecord }[] = [];

  function* settled(mayWait: number): Generator<CallRecord> {
    while (unsent[0] && (!unsent[0].record.pending || unsent.length > mayWait)) {
      const { record } = unsent.shift()!;
      const final = record.pending ? gate.noteReport(record, undefined) : record;
      yield config.secrets?.concealRecord(final) ?? final;
    }
  }

  for await (const event of transcript.events()) {
    if (event.type === "called") {
      now = Math.max(now, event.at ?? (now || Date.now()));
      unsent.push({ call: event.call, record: host.decide(event.call, format, about, true) });
    } else if (event.type === "answered") {
      const open = unsent.find(({ call, record }) => record.pending && isSameCall(call, event.call));
      const record = host.takeAnswer(open?.record, event);
      if (open && record) open.record = record;
    } else host.take(event);
    yield* settled(MAX_UNANSWERED);
  }
  yield* settled(0);
}

function isSameCall(one: AgentCall, other: AgentCall): boolean {
  return one === other || (one.id !== undefined && one.id === other.id);
}

/** The project, if the agent was started somewhere inside it. */
function folderOf({ folder }: Transcript, own: Config | undefined): string {
  const project = own ? dirname(own.file) : process.cwd();
  return folder === undefined || (own && isUnder(pathForm(folder, project), ".", project)) ? project : folder;
}
