// Runs `npm ci` when node_modules is missing or behind the lock file. It may itself import no package.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const INSTALLED = "node_modules/.package-lock.json";

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, "utf8")).packages;

// Versions are compared, not file times: git renews the lock file's time at a checkout that changes no package.
function isCurrent() {
  if (!existsSync(INSTALLED)) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn("package-lock.json"))
    .filter(([path]) => path !== "")
    .every(([path, wanted]) => (installed[path] ? installed[path].version === wanted.version : wanted.optional));
}

if (!isCurrent()) {
  console.log("Installing packages with npm ci.");
  // On Windows npm is a batch file, which only a shell can start.
  process.exitCode = spawnSync("npm ci --include=dev", { shell: true, stdio: "inherit" }).status ?? 1;
}
