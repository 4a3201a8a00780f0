// A file for each conversation: a line with the format's version, then a line for each event.
import {
  appendFileSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { DAY_MS } from "../audit/parts.js";
import { type ConversationEvent, type EventSink, eventSchema } from "../conversation/events.js";
import type { ConversationStore, SecretsNow } from "../conversation/store.js";
import { sha256Hex } from "../intent/canonical.js";
import { piecesSchema, putBack, withhold } from "./withheld.js";

const VERSION = 1;
export const DEFAULT_KEEP_DAYS = 30;
const MAX_READ_BYTES = 32 * 1024 * 1024;
/** Events hold arguments and results, so they are their owner's alone. */
const PRIVATE = { mode: 0o600 };

const headerSchema = z.object({ version: z.literal(VERSION), conversation: z.string() });

interface EventStoreOptions {
  maxReadBytes?: number;
  /** Store a conversation from its first message on, and not from its first call. */
  keepsLoneMessages?: boolean;
}

export class EventStore implements ConversationStore {
  readonly #folder: string;
  readonly #options: Required<EventStoreOptions>;

  constructor(folder: string, { maxReadBytes = MAX_READ_BYTES, keepsLoneMessages = false }: EventStoreOptions = {}) {
    this.#folder = folder;
    this.#options = { maxReadBytes, keepsLoneMessages };
  }

  /** Most connections never call a tool, so the file is made only when more has happened than being shown the tools. */
  begin(id: string, secrets: SecretsNow, chat?: string): EventSink {
    let unwritten: ConversationEvent[] | undefined = [];
    const append = this.goOn(id, secrets);
    return (event) => {
      if (!unwritten) return append(event);
      unwritten.push(event);
      const isLoneMessage = event.type === "said" && !this.#options.keepsLoneMessages;
      if (isLoneMessage || (event.type === "saw" && event.kind === "description")) return;
      const lines = unwritten.map((earlier) => lineOf(earlier, secrets)).join("");
      unwritten = undefined;
      this.#write(id, (file) => {
        mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
        if (chat !== undefined) this.name(id, chat);
        writeFileSync(file, headerOf(id) + lines, PRIVATE);
      });
    };
  }

  /** A conversation may have several names, as when a subagent has its own. */
  name(id: string, chat: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#chatFile(chat), headerOf(id), PRIVATE);
  }

  goOn(id: string, secrets: SecretsNow): EventSink {
    return (event) =>
      this.#write(id, (file) => {
        // Never made anew here: what is left of a conversation must not pass for all of it.
        const descriptor = openSync(file, constants.O_WRONLY | constants.O_APPEND);
        try {
          appendFileSync(descriptor, lineOf(event, secrets));
        } finally {
          closeSync(descriptor);
        }
      });
  }

  read(id: string, secrets: SecretsNow): ConversationEvent[] | undefined {
    try {
      const file = this.#fileOf(id);
      if (statSync(file).size > this.#options.maxReadBytes) return undefined;
      const [header = "", ...lines] = readFileSync(file, "utf8").split("\n");
      headerSchema.parse(JSON.parse(header));
      return lines.flatMap((line) => eventIn(line, secrets) ?? []);
    } catch {
      return undefined;
    }
  }

  conversationOf(chat: string): string | undefined {
    try {
      return headerSchema.parse(JSON.parse(readFileSync(this.#chatFile(chat), "utf8"))).conversation;
    } catch {
      return undefined;
    }
  }

  /** A chat's own small file stays, so that a chat which comes back is known to have had a past. */
  async dropExpired(now = Date.now(), keepDays = DEFAULT_KEEP_DAYS): Promise<void> {
    const names = await readdir(this.#folder).catch(() => []);
    for (const file of names.filter((name) => name.endsWith(".jsonl")).map((name) => join(this.#folder, name))) {
      const found = await stat(file).catch(() => undefined);
      if (found && found.mtimeMs < now - keepDays * DAY_MS) await rm(file, { force: true });
    }
  }

  /** A failed write stops no call, since the audit log is the record. But a file with a gap must not be read. */
  #write(id: string, write: (file: string) => void): void {
    const file = this.#fileOf(id);
    try {
      write(file);
    } catch {
      try {
        rmSync(file, { force: true });
      } catch {
        // Where it cannot be removed, it could not be made either.
      }
    }
  }

  // Both names are hashed, since an id may come from a log and a chat's name from a client.
  #fileOf(id: string): string {
    return join(this.#folder, `${sha256Hex(id).slice(0, 32)}.jsonl`);
  }

  #chatFile(chat: string): string {
    return join(this.#folder, `${sha256Hex(chat).slice(0, 32)}.chat.json`);
  }
}

function headerOf(id: string): string {
  return JSON.stringify({ version: VERSION, conversation: id });
}

/** The line break comes first, so that a line which a crash has torn does not spoil the next. */
function lineOf(event: ConversationEvent, secrets: SecretsNow): string {
  const json = JSON.stringify(event);
  const pieces = withhold(json, secrets());
  return `\n${pieces ? JSON.stringify(pieces) : json}`;
}

/** Throws if the event cannot be had as it was. */
function eventIn(line: string, secrets: SecretsNow): ConversationEvent | undefined {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    // An event is stored before anything acts on it, so a torn one never happened.
    return undefined;
  }
  return eventSchema.parse(
    Array.isArray(value) ? JSON.parse(putBack(piecesSchema.parse(value), secrets()) ?? "") : value,
  );
}
