// Starts a program so that it, and all that it starts in turn, can be ended.
import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { constants } from "node:os";
import { win32 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import type { ProcessLaunch } from "./launch.js";

const GRACE_MS = 500;
const TASKKILL_MS = 5000;
const IS_WINDOWS = process.platform === "win32";
/** SIGBREAK is Ctrl+Break. */
const ENDING_SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGHUP", IS_WINDOWS ? "SIGBREAK" : "SIGTERM"];

export type Child = ChildProcessWithoutNullStreams;

const running = new Set<Child>();
let isWatchingOwnEnd = false;

export function startTree({ command, args, cwd, env }: ProcessLaunch): Child {
  watchOwnEnd();
  // Elsewhere than on Windows, `detached` makes it the leader of a process group, which one signal reaches.
  const child = spawn(command, args, { cwd, env, detached: !IS_WINDOWS, windowsHide: true }) as Child;
  if (child.pid !== undefined) running.add(child);
  return child;
}

/** Closes its input, as MCP asks, and gets firmer from there. */
export async function endTree(child: Child): Promise<void> {
  if (!running.has(child)) return;
  const exit = new Promise((resolve) => child.once("exit", resolve));
  const grace = (): unknown => hasExited(child) || Promise.race([exit, sleep(GRACE_MS, undefined, { ref: false })]);

  // Windows finds a tree by its root, so there the root must not be let go first.
  if (!IS_WINDOWS) {
    child.stdin.end();
    await grace();
    signalTree(child, "SIGTERM");
    await grace();
  }
  if (running.delete(child)) signalTree(child, "SIGKILL");
  // There a process ends a little after it is told to, and holds its files and ports until then.
  if (IS_WINDOWS) await grace();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
}

/** Windows has no process groups to signal, and `kill` ends one process alone: often just the cmd.exe around npx. */
export function endWindowsTree(child: Child, run = spawnSync, systemRoot = process.env["SystemRoot"]): void {
  // The id of a process that has ended may be another's by now.
  if (hasExited(child)) return;
  // By its whole path, since a bare name is looked for in the project's folder first.
  const taskkill = win32.join(systemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  const options = { windowsHide: true, stdio: "ignore", timeout: TASKKILL_MS } as const;
  if (run(taskkill, ["/pid", String(child.pid), "/t", "/f"], options).status !== 0) child.kill("SIGKILL");
}

function signalTree(child: Child, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  try {
    if (IS_WINDOWS) endWindowsTree(child);
    else process.kill(-child.pid, signal);
  } catch {
    // All of it has ended already.
  }
}

function hasExited({ exitCode, signalCode }: Child): boolean {
  return exitCode !== null || signalCode !== null;
}

/** A group of its own is out of reach of the Ctrl+C that ends this process. */
function watchOwnEnd(): void {
  if (isWatchingOwnEnd) return;
  isWatchingOwnEnd = true;
  process.on("exit", () => {
    for (const child of running) signalTree(child, "SIGKILL");
  });
  for (const signal of ENDING_SIGNALS) {
    // Where a command listens too, it ends its servers in order.
    process.prependListener(
      signal,
      () => process.listenerCount(signal) === 1 && process.exit(128 + constants.signals[signal]),
    );
  }
}
