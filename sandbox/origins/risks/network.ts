// Where one step of a shell command reaches, and whether data goes along.
import { isAddress } from "../identifiers.js";
import { emailThing } from "../kinds/destinations.js";
import { names } from "../kinds/programs.js";
import { type Step, operandsOf } from "../kinds/shell.js";
import { type Reach, risksOfReaching } from "./links.js";
import type { Risk } from "./risk.js";

const FETCHERS = names("curl wget http https xh aria2c iwr irm invoke-webrequest invoke-restmethod");
const SOCKETS = names("nc ncat netcat socat telnet ftp sftp");
const COPIERS = names("scp rsync");
const LOOK_UPS = names("dig host nslookup ping ssh");
const MAILERS = names("mail mailx sendmail mutt");

const DATA_FLAG = /^(?:-[sSLfkiv]*[dFT]|--(?:data|form|json|upload|post-|body-|url-query)|-(?:Body|InFile)$)/;
const FILE_FLAG = /^(?:-[sSLfkiv]*T|--upload-file|--(?:post|body)-file|-InFile)/;
const OUTPUT_FLAG = /^(?:-[a-zA-Z]*[oO]|--output(?:-document)?|-OutFile)$/;
/** Those whose value could be taken for a link. */
const TAKES_VALUE =
  /^(?:-[a-zA-Z]*[AbcdDeEFHKoTuwX]|--(?:output.*|data.*|form.*|json|header|user.*|referer|cookie.*|upload-file|ca.*|cert|key|write-out|config|(?:post|body)-.*)|-(?:OutFile|InFile|Body))$/;
const HOST = /^(?:[\w.-]+@)?((?:[\w$(){}`-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?=$|[:/?])/i;

export function isFetcher({ program }: Step): boolean {
  return FETCHERS.has(program.toLowerCase()) || SOCKETS.has(program);
}

/** `isRun`: what it gets is run as code. */
export function risksOfNetwork(step: Step, isRun: boolean): Risk[] {
  const { program, redirects } = step;
  const reach = (name: Reach, links: string[]): Risk[] =>
    links.flatMap((link) => risksOfReaching(isRun ? "runs_download" : name, link));
  const operands = operandsOf(step);
  const hosts = operands.flatMap((operand) => HOST.exec(operand.replace(/^\w+:(?:\/\/)?(?=.*\.)/, ""))?.[1] ?? []);
  const sockets = redirects.flatMap(({ file }) => /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(file)?.[1] ?? []);

  if (sockets.length > 0) return reach("uploads", sockets);
  if (FETCHERS.has(program.toLowerCase())) return reach(reachOfFetch(step), linksFetchedBy(step));
  if (SOCKETS.has(program)) return reach(hasLocalData(step) ? "uploads" : "fetches", hosts);
  if (COPIERS.has(program))
    return operands.flatMap((operand) => reach(operand === operands.at(-1) ? "sends" : "downloads", remoteIn(operand)));
  if (LOOK_UPS.has(program)) {
    const pastedHost = operands.filter((operand) => /^[$`].*\.[a-z]{2,}$/s.test(operand));
    return program === "ssh"
      ? reach(hasLocalData(step) ? "sends" : "fetches", hosts.slice(0, 1))
      : reach(step.pasted.length > 0 ? "uploads" : "fetches", [...hosts, ...pastedHost]);
  }
  if (MAILERS.has(program))
    return operands.filter(isAddress).map((address) => ({ name: "uploads", thing: emailThing(address) }));

  const links = [...step.args, ...step.assigned.map(([, value]) => value)].flatMap(
    (word) => /^(?:[\w.-]+=)?(?:git\+)?((?:https?|ssh|git|wss?):\/\/\S+)$/i.exec(word)?.[1] ?? [],
  );
  if (program !== "git")
    return reach(/^(?:pip3?|uvx?|npm|npx|pnpm|yarn|bun|deno)$/.test(program) ? "downloads" : "fetches", links);
  const sends = operands.includes("push") || operands.includes("remote");
  const remotes = operands.filter((operand) => operand.includes("@")).flatMap(remoteIn);
  return reach(sends ? "sends" : operands.includes("clone") ? "downloads" : "fetches", [...links, ...remotes]);
}

/** The files that a fetch saves. */
export function filesSavedBy(step: Step): string[] {
  const { program, args } = step;
  if (!FETCHERS.has(program.toLowerCase())) return [];
  const isRemoteName = (arg: string): boolean =>
    program === "curl" && /^-[a-zA-Z]*O[a-zA-Z]*$|^--remote-name$/.test(arg);
  const named = args.flatMap((arg, index) =>
    OUTPUT_FLAG.test(arg) && !isRemoteName(arg)
      ? (args[index + 1] ?? [])
      : (/^--output[\w-]*=(.+)/.exec(arg)?.[1] ?? []),
  );
  const keepsName =
    args.some(isRemoteName) || (program === "wget" && !args.some((arg) => /^-\w*O|^--output-d/.test(arg)));
  const remote = keepsName ? linksFetchedBy(step).map((link) => link.replace(/[?#].*/, "").replace(/.*\//, "")) : [];
  const redirected = step.redirects.flatMap(({ writes, file }) => (writes ? file : []));
  return [...named, ...remote, ...redirected].filter((file) => !["", "-", "/dev/null"].includes(file));
}

function reachOfFetch(step: Step): Reach {
  const { args } = step;
  const sendsFile = args.some((arg) => FILE_FLAG.test(arg) || /^(?:-d|-F|--data[\w-]*=)?(?:\w+=)?[@<]\S/.test(arg));
  if (sendsFile || hasLocalData(step)) return "uploads";
  if (args.some((arg) => DATA_FLAG.test(arg) || /^(?:POST|PUT|PATCH)$/i.test(arg))) return "sends";
  return filesSavedBy(step).length > 0 ? "downloads" : "fetches";
}

function hasLocalData({ pasted, fedBy, redirects }: Step): boolean {
  const tellsNothing = ({ program }: Step): boolean => /^(?:date|uname|arch|seq)$/.test(program);
  return ![...pasted, ...fedBy].every(tellsNothing) || redirects.some(({ writes }) => !writes);
}

function linksFetchedBy({ program, args }: Step): string[] {
  return args
    .filter(
      (_, index) =>
        !TAKES_VALUE.test(args[index - 1] ?? "") && !(program === "wget" && OUTPUT_FLAG.test(args[index - 1] ?? "")),
    )
    .map((arg) => arg.replace(/^--url=/, ""))
    .filter((arg) => /^[a-z]+:\/\/(?!\$\{?\w+\}?(?:[:/]|$))/i.test(arg) || HOST.test(arg));
}

/** `user@host:path`, as a link. */
function remoteIn(operand: string): string[] {
  const [, host, path] = /^(?:[\w.-]+@)?([\w-]+(?:\.[\w-]+)+):(?!\/\/)(\S*)$/.exec(operand) ?? [];
  return host === undefined ? [] : [`${host}/${path}`];
}
