import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** Linux keeps a process's highest resident size. On macOS the present one has to do. */
export function peakMegabytes(pid) {
  const kibibytes =
    process.platform === "linux"
      ? /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]
      : execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" });
  return (Number(kibibytes) * 1024) / 1e6;
}
