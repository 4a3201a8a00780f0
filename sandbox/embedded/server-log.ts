// Where a gate inside a server writes: to a file that the user named, or where the project's editor looks.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivate } from "../agents/background/link.js";
import { SERVER_LOG, dropExpired, eventStoreOf, logFileOf, noteRetention } from "../agents/background/stored.js";
import { projectOf, stateFolderOf } from "../agents/project.js";
import { AuditLog, type AuditLogOptions } from "../audit/log.js";
import { Releases } from "../audit/releases.js";
import type { Config } from "../config/config.js";
import type { ConversationStore } from "../conversation/store.js";
import type { CallRecord } from "../record/record.js";
import { visible } from "../util/text.js";

export class ServerLog {
  readonly store: ConversationStore | undefined;
  /** Set if the file is ours to choose. */
  readonly #project: string | undefined;
  readonly #options: AuditLogOptions;
  #open: { log: AuditLog; releases: Releases } | undefined;
  #opening: Promise<unknown> | undefined;
  #failure: unknown;

  private constructor(options: AuditLogOptions, project?: string, store?: ConversationStore) {
    this.#options = options;
    this.#project = project;
    this.store = store;
    closeAtExit(this);
  }

  static async at(file: string, { history }: Config): Promise<ServerLog> {
    const named = new ServerLog(history);
    const { firstBad, tornLine } = (await named.#openAt(file)).found;
    const warn = (text: string): void => console.error(visible(`${file}:${text}`));
    if (firstBad) warn(`${firstBad.line}: the chain is already broken here. ${firstBad.problem}`);
    if (tornLine !== null) warn(`${tornLine}: the last line was torn, and has been moved to ${named.file}.torn.`);
    return named;
  }

  /** Each process has a file of its own, from its first call on. */
  static forPanel({ file: configFile, history }: Config, server: string): ServerLog {
    const project = projectOf(dirname(configFile));
    makePrivate(stateFolderOf(project));
    noteRetention(project, configFile, history.keepDays);
    dropExpired().catch(() => {});
    return new ServerLog({ lines: history.lines }, project, storeOf(project, server));
  }

  get file(): string | undefined {
    return this.#open?.log.file;
  }

  get unknownOutcomes(): CallRecord[] {
    return this.#open?.log.unknownOutcomes ?? [];
  }

  /** The ids of the calls that a person has released. */
  get released(): string[] {
    return this.#open?.releases.read() ?? [];
  }

  /** A file of our own choice expires, so one that is gone is followed by a new one. */
  async ready(): Promise<void> {
    if (this.#project === undefined || (this.file && existsSync(this.file))) return;
    this.close();
    this.#opening ??= this.#openAt(logFileOf(this.#project, SERVER_LOG + randomUUID()))
      .catch((error: unknown) => (this.#failure = error))
      .finally(() => (this.#opening = undefined));
    await this.#opening;
  }

  append(record: CallRecord): void {
    if (!this.#open) throw this.#failure ?? new Error("The audit log is not open.");
    this.#open.log.append(record);
  }

  close(): void {
    this.#open?.log.close();
    this.#open = undefined;
  }

  async #openAt(file: string): Promise<AuditLog> {
    const log = await AuditLog.open(file, undefined, this.#options);
    this.#open = { log, releases: new Releases(log.file) };
    return log;
  }
}

const logs: ServerLog[] = [];

function closeAtExit(log: ServerLog): void {
  if (logs.push(log) === 1) process.once("exit", () => logs.forEach((each) => each.close()));
}

/** One chat may call several of a project's servers, and each has a conversation of its own with it. */
function storeOf(project: string, server: string): ConversationStore {
  const store = eventStoreOf(project);
  const own = (chat: string): string => JSON.stringify([server, chat]);
  return {
    begin: (id, secrets, chat) => store.begin(id, secrets, chat && own(chat)),
    conversationOf: (chat) => store.conversationOf(own(chat)),
    goOn: (id, secrets) => store.goOn(id, secrets),
    read: (id, secrets) => store.read(id, secrets),
  };
}
