// A project's background process: it listens on a private socket, and ends when nothing has come for a while.
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { type Socket, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { LogInUseError, lockForWriting } from "../../audit/lock.js";
import { keepHeapSmall } from "../../util/small-heap.js";
import { messageOf } from "../../util/text.js";
import { stateFolderOf } from "../project.js";
import { PROTOCOL_VERSION, atSocket, exchange, makePrivate } from "./link.js";
import { takeMissed } from "./missed.js";
import { ProjectGate } from "./project-gate.js";
import { requestSchema } from "./protocol.js";

const IDLE_SECONDS = 600;
const OWNER_CHECK_MS = 2000;
const START_LOCK_MS = 10_000;

const versionedSchema = z.object({ version: z.literal(PROTOCOL_VERSION) }).and(requestSchema);

export async function runBackground(project: string): Promise<void> {
  const folder = stateFolderOf(project);
  const pidFile = join(folder, "pid");
  makePrivate(folder);
  process.umask(0o077);
  keepHeapSmall();
  const gate = new ProjectGate(project);
  let queue: Promise<unknown> = Promise.resolve();

  async function answer(line: string): Promise<object> {
    const request = versionedSchema.safeParse(JSON.parse(line)).data;
    if (!request) throw new Error(`Another version of Gatehouse runs for this project. End process ${process.pid}.`);
    return gate.answer(request);
  }

  async function answerAfterMissed(line: string): Promise<object> {
    for (const missed of takeMissed(folder)) await answer(missed).catch(() => {});
    return answer(line);
  }

  function serve(socket: Socket): void {
    let line = "";
    socket.on("error", () => {});
    socket.setEncoding("utf8").on("data", (text: string) => {
      line += text;
      if (!text.endsWith("\n")) return;
      idle.refresh();
      queue = queue
        .then(() => answerAfterMissed(line))
        .catch((error: unknown) => ({ error: messageOf(error) }))
        .then((reply) => socket.end(`${JSON.stringify(reply)}\n`));
    });
  }

  function isOwner(): boolean {
    try {
      return readFileSync(pidFile, "utf8") === String(process.pid);
    } catch {
      return false;
    }
  }

  /** All in one step, so that the next process finds nothing held. A hook that was cut off asks that one. */
  function end(): void {
    gate.close();
    if (isOwner()) for (const name of ["pid", "socket"]) rmSync(join(folder, name), { force: true });
    process.exit(0);
  }

  const idle = setTimeout(() => void queue.then(end), idleSeconds() * 1000).unref();
  const unlock = await takeStartLock(folder);
  try {
    if ((await exchange(folder, "\n")) === undefined) {
      rmSync(join(folder, "socket"), { force: true });
      await once(
        atSocket(folder, (path) => createServer(serve).listen(path)),
        "listening",
      );
      writeFileSync(pidFile, String(process.pid));
      // Once its folder has been deleted, nobody can reach it.
      setInterval(() => isOwner() || end(), OWNER_CHECK_MS).unref();
      process.on("SIGTERM", () => void queue.then(end));
      void gate.dropExpired().catch(() => {});
    }
  } finally {
    unlock();
  }
  console.log("listening");
}

function idleSeconds(): number {
  const given = Number(process.env["GATEHOUSE_IDLE_SECONDS"]);
  return given > 0 ? Math.min(given, 86_400) : IDLE_SECONDS;
}

/** Parallel calls start several processes at once, and only one may replace the socket. */
async function takeStartLock(folder: string): Promise<() => void> {
  const giveUpAt = Date.now() + START_LOCK_MS;
  for (;;) {
    try {
      return lockForWriting(join(folder, "start"));
    } catch (error) {
      if (!(error instanceof LogInUseError) || Date.now() > giveUpAt) throw error;
      await sleep(20);
    }
  }
}
