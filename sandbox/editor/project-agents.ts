// What the sandbox does about the calls of a project's agents, whose gate is the project's background process.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { ask } from "../agents/background/link.js";
import { eventStoreOf } from "../agents/background/stored.js";
import { projectOf } from "../agents/project.js";
import { weightOf } from "../audit/line-records.js";
import type { Config } from "../config/config.js";
import { presets } from "../config/presets.js";
import type { ConversationStore } from "../conversation/store.js";
import type { Past } from "../history/past.js";
import type { VerdictChanges } from "../history/verdict-changes.js";
import { packageFile } from "../package-files.js";
import type { CallRecord } from "../record/record.js";
import { AgentLogs } from "./agent-logs.js";
import type { Params } from "./protocol.js";
import { RecentCalls } from "./recent-calls.js";

/** The hooks may run another installation of Gatehouse, with its own copy of the file. */
const PRESETS_ENDING = join("sandbox", "presets", "gatehouse.yaml");

export class ProjectAgents {
  readonly store: ConversationStore;
  readonly #project: string;
  readonly #recent = new RecentCalls();
  readonly #logs: AgentLogs;
  /** A gate inside a server keeps to the file that it was given. */
  readonly #serversConfigs = new Set<string | undefined>();

  constructor(folder: string) {
    this.#project = projectOf(folder);
    this.store = eventStoreOf(this.#project);
    this.#logs = new AgentLogs(this.#project, (record, extent) => {
      if (record.conversation.server !== undefined) this.#serversConfigs.add(record.conversation.config);
      this.#recent.add(record, weightOf(extent));
    });
  }

  /** Gives null, or why it cannot be done. */
  async act({ callId: id, action }: Params<"act">): Promise<string | null> {
    if (action !== "approve" && action !== "reject")
      return "The agent dispatched this call, so the gate holds nothing back for it.";
    const answer = { type: "answer", id, approved: action === "approve" } as const;
    const { taken } = await ask(this.#project, answer, packageFile("dist/gatehouse.cjs"));
    return taken ? null : "This request has expired, or was answered elsewhere. The agent has to send the call again.";
  }

  /** The logs are read only when verdicts are about to be compared. */
  catchUp(): Promise<void> {
    return this.#logs.look();
  }

  async clear(): Promise<void> {
    await this.catchUp();
    await this.#logs.setAside(new Set());
    this.#recent.clear();
  }

  /** The latest first. */
  pasts(config: Config): Iterable<Past> {
    return this.#recent.pasts(
      this.store,
      config,
      ({ conversation }) => conversation.server === undefined || configNamedBy(conversation, config) === config,
    );
  }

  /** The project's configuration is what the next call will meet, whichever one a past call names. */
  verdictChanges(config: Config | undefined): VerdictChanges {
    return this.#recent.verdictChanges(this.store, (file) =>
      this.#serversConfigs.has(file) ? configNamedBy({ config: file }, config) : config,
    );
  }
}

/** The configuration that an agent's conversation names, if that is the presets or the project's `own`. */
export function configNamedBy(
  { config: file = "" }: Pick<CallRecord["conversation"], "config">,
  own?: Config,
): Config | undefined {
  if (file.endsWith(PRESETS_ENDING)) return presets();
  // The hooks know a project by its real path, and the editor by the one that it was opened with.
  const isOwn = own && [own.file, existsSync(own.file) && realpathSync.native(own.file)].includes(file);
  return isOwn ? own : undefined;
}
