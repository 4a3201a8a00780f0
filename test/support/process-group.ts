import { execFileSync } from "node:child_process";
import { constants } from "node:os";

export interface ProcessGroup {
  /** The ids of the members whose command line holds this text. */
  find(text: string): number[];
  end(): void;
}

// A detached group does not get the terminal's Ctrl+C, and Node runs no exit handler when a signal ends it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Takes charge of a child that was started detached: it and its descendants end with this process at the latest. */
export function ownProcessGroup(leader: number): ProcessGroup {
  function end(): void {
    process.off("exit", end);
    try {
      process.kill(-leader, "SIGKILL");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
  }

  function find(text: string): number[] {
    return execFileSync("ps", ["-A", "-ww", "-o", "pgid=,pid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(text))
      .map((line) => line.trim().split(/\s+/, 2).map(Number))
      .filter(([group]) => group === leader)
      .map(([, pid]) => pid);
  }

  // First in line, so that nothing is still writing when temporary folders are removed.
  process.prependListener("exit", end);
  return { find, end };
}
