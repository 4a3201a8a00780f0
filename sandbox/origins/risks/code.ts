// Code is not parsed. Only its links and its quoted paths are looked at.
import { destinationsIn } from "../kinds/destinations.js";
import { risksOfWriting } from "./files.js";
import { risksOfReaching } from "./links.js";
import type { Risk } from "./risk.js";

export const FETCHING_PROGRAM = /\b(?:curl|wget|iwr|irm|Invoke-(?:WebRequest|RestMethod)|DownloadString)\b/i;
const NETWORK_CALL =
  /\b(?:fetch|urlopen|urlretrieve|sendBeacon|WebSocket|axios|(?:requests|httpx|https?|axios|Net::HTTP|urllib\.request|socket)\.\w+)\s*\(/;
const WRITING_CALL = /\b(?:write|append|copy|rename|symlink|unlink|chmod)\w*\s*\(|\bopen\s*\(.*["'][wa]b?\+?["']/i;
const MAX_LINE = 4000;

/** In what is written to a file: the lines that would reach out. */
export function risksInWrittenCode(code: string): Risk[] {
  return code
    .split("\n")
    .filter((line) => FETCHING_PROGRAM.test(line) || NETWORK_CALL.test(line))
    .flatMap((line) => {
      const isPiped = line.length < MAX_LINE && /\|\s*(?:sudo\s+)?(?:(?:ba|z)?sh|iex)\b/.test(line);
      return linksIn(line)
        .flatMap((link) => risksOfReaching(isPiped ? "downloads" : "fetches", link))
        .map((risk) => ({ ...risk, thing: { ...risk.thing, inLine: line.trim() }, isWritten: true }));
    });
}

/** In what an interpreter is given to run at once. */
export function risksInRunCode(code: string, root: string): Risk[] {
  const reaches = FETCHING_PROGRAM.test(code) || NETWORK_CALL.test(code);
  const sends = /\b(?:post|put|data|body)\b/i.test(code);
  const links = reaches ? linksIn(code).flatMap((link) => risksOfReaching(sends ? "sends" : "fetches", link)) : [];
  // Which of its paths it writes is not known, so a powerful one counts only as a script does.
  const files = pathsWrittenBy(code)
    .flatMap((path) => risksOfWriting(path, root))
    .flatMap(({ name, thing }): Risk[] => (name === "outside_project" ? [] : [{ name: "script", thing }]));
  return [...links, ...files];
}

/** Each quoted word that may be a path, if the code writes at all. */
export function pathsWrittenBy(code: string): string[] {
  return WRITING_CALL.test(code)
    ? Array.from(code.matchAll(/(?<=["'`])[\w.~/@-]{2,300}(?=["'`])/g), ([path]) => path)
    : [];
}

function linksIn(text: string): string[] {
  return destinationsIn(text).flatMap(({ kind, written }) =>
    kind === "url" && (written.includes("://") || (FETCHING_PROGRAM.test(text) && /^[\w.-]+\.[a-z]+\//.test(written)))
      ? written
      : [],
  );
}
