// Starts a program so that it, and all that it starts in turn, can be ended.
import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import type { ProcessLaunch } from "./launch.js";

const GRACE_MS = 500;
const IS_WINDOWS = process.platform === "win32";
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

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
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const exit = new Promise((resolve) => child.once("exit", resolve));
  const grace = (): unknown => hasExited() || Promise.race([exit, sleep(GRACE_MS, undefined, { ref: false })]);

  // Windows finds a tree by its root, so there the root must not be let go first.
  if (!IS_WINDOWS) {
    child.stdin.end();
    await grace();
    signalTree(child, "SIGTERM");
    await grace();
  }
  if (running.delete(child)) signalTree(child, "SIGKILL");
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
}

function signalTree({ pid, exitCode }: Child, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (!IS_WINDOWS) process.kill(-pid, signal);
    else if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  } catch {
    // All of it has ended already.
  }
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
