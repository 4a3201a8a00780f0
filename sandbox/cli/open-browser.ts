import { existsSync } from "node:fs";
import spawn from "cross-spawn";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** BROWSER is a program, or one with arguments, among which %s stands for the page. No shell reads it. */
export function openBrowser(page: string, failed: () => void): void {
  const given = process.env["BROWSER"]?.trim();
  const chosen = given && (existsSync(given) ? [given] : given.split(/\s+/));
  const [program = "", ...words] = chosen || (OPENERS[process.platform] ?? ["xdg-open"]);
  const args = words.some((word) => word.includes("%s"))
    ? words.map((word) => word.replaceAll("%s", () => page))
    : [...words, page];
  // A browser that was not running yet has to outlive the command.
  spawn(program, args, { stdio: "ignore", detached: true })
    .on("error", failed)
    .on("exit", (code) => code && failed())
    .unref();
}
