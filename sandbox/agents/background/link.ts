// The way to a project's background process, which is started if none runs. Each hook loads this, so it stays light.
import { chmodSync, mkdirSync } from "node:fs";
import { connect } from "node:net";
import { basename, join } from "node:path";
import { stateFolderOf } from "../project.js";
import type { Answers, Request } from "./protocol.js";

export const PROTOCOL_VERSION = 1;
const MAX_SOCKET_PATH_BYTES = 100;
const ATTEMPTS = 3;
const READ_BYTES = 65_536;
const NEWLINE = 0x0a;

/** `script` is the `gatehouse` command. Throws with the cause, in words for a person, if there is no answer. */
export async function ask<Asked extends Request>(
  project: string,
  request: Asked,
  script: string,
): Promise<Answers[Asked["type"]]> {
  const folder = stateFolderOf(project);
  const line = `${JSON.stringify({ version: PROTOCOL_VERSION, ...request })}\n`;
  for (let attempt = 1; ; attempt++) {
    const answer = await exchange(folder, line);
    if (answer?.endsWith("\n")) {
      const parsed = JSON.parse(answer) as Answers[Asked["type"]] & { error?: string };
      if (parsed.error !== undefined) throw new Error(parsed.error);
      return parsed;
    }
    if (attempt === ATTEMPTS) throw new Error("Its background process ended without an answer.");
    await start(project, script);
  }
}

/** Undefined if nobody listens. */
export function exchange(folder: string, line: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    let chunks: Buffer[] | undefined;
    const finish = (): void => resolve(chunks && Buffer.concat(chunks).toString());
    // Read into a buffer, which spares a hook the start of a stream.
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    const callback = (bytes: number): true => {
      chunks?.push(Buffer.from(buffer.subarray(0, bytes)));
      if (buffer[bytes - 1] === NEWLINE) finish();
      return true;
    };
    const socket = atSocket(folder, (path) => connect({ path, onread: { buffer, callback } }));
    socket.on("error", () => {}).on("close", finish);
    socket.on("connect", () => {
      chunks = [];
      socket.write(line);
    });
  });
}

/** The socket lies in a folder that only its user can enter. A path that is too long for one is given from inside. */
export function atSocket<Value>(folder: string, use: (path: string) => Value): Value {
  if (process.platform === "win32") return use(`\\\\.\\pipe\\gatehouse-${basename(folder)}`);
  const path = join(folder, "socket");
  const before = Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES ? process.cwd() : undefined;
  if (before === undefined) return use(path);
  makePrivate(folder);
  process.chdir(folder);
  try {
    return use("socket");
  } finally {
    process.chdir(before);
  }
}

export function makePrivate(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`Its folder ${folder} cannot be used (${code}). Mend that, or set XDG_STATE_HOME to another.`, {
      cause: error,
    });
  }
}

/** Resolves once a process listens: this one, or another that was quicker. */
async function start(project: string, script: string): Promise<void> {
  const cwd = stateFolderOf(project);
  makePrivate(cwd);
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [script, "background", project], {
    cwd,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaint = "";
  child.stderr.on("data", (text) => (complaint += text));
  await new Promise((resolve, reject) => {
    const fail = (cause: string): void => reject(new Error(`Its background process cannot start. ${cause}`));
    child.stdout.once("data", resolve);
    child.on("error", ({ message }) => fail(message));
    child.on("close", (code, signal) => fail(complaint.trim().slice(0, 500) || `It ended with ${code ?? signal}.`));
  });
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();
}
