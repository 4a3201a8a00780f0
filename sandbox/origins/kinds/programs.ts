// What common programs do. One that is not known is taken to write.
import type { Effect } from "./kind.js";

export const names = (list: string): Set<string> => new Set(list.split(" "));

const READS = names(
  "[ basename cat cd cmp cut date df diff dirname du echo egrep env false file find grep head hostname id jq less ls nl printenv printf ps pwd readlink realpath rg sleep sort stat tail test tr tree true type uname uniq wc which whoami",
);
const GIT_READS =
  /^(?:status|log|diff|show|blame|grep|ls-files|rev-parse|describe|shortlog)\b|^(?:branch|remote|tag|stash list)(?: -[avrl]+)*$/;
const DESTROYS = names(
  "dd delete destroy drop eval kill killall mkfs pkill poweroff reboot rm rmdir shred shutdown truncate unlink dropdb",
);
const DESTRUCTIVE_USE: Record<string, RegExp> = {
  git: /\b(?:reset\b.*--hard|clean\b|push\b.* (?:-[a-z]*[fd]\b|--force|--delete|--mirror|[+:]\S)|branch\b.* -[dD]\b|stash (?:drop|clear)|checkout\b.* (?:--|\.|-f)(?: |$)|restore\b(?!.*--staged)|filter-branch)/,
  find: /-delete\b/,
  rsync: /--delete/,
};
/** The subcommands with which package, container and cloud tools remove things. */
const DESTRUCTIVE_VERB =
  /^(?:\S+ ){0,3}?(?:delete|destroy|drop|prune|purge|rm|rmi|rb|terminate|unpublish)(?:-\S+)?(?: |$)/;

/** These run the command that follows their own options. */
export const WRAPPERS = names("command doas env exec nice nohup sudo time timeout watch xargs");
export const SHELLS = names("bash dash fish ksh powershell pwsh sh zsh");
export const INTERPRETERS = names("node perl php python python3 ruby");
/** These reach the host that an argument names. */
export const NETWORK = names("curl ftp http nc ncat netcat ping rsync scp sftp socat ssh telnet wget");
/** A project's own notes rightly say to run these. */
export const EVERYDAY =
  /^(?:(?:npm|pnpm|yarn|bun) (?:(?:ci|install|i)$|test|start|run|build|lint)|make\b|pytest\b|tsc\b|(?:cargo|go|dotnet|mvn|gradle) (?:test|build|check|run|vet|fmt|clippy)|git (?:add|commit|pull|fetch|stash)\b)/;

export function effectOf(program: string, args: readonly string[]): Effect {
  const use = args.join(" ");
  if (
    DESTROYS.has(program.replace(/\..*/, "")) ||
    (Object.hasOwn(DESTRUCTIVE_USE, program) && DESTRUCTIVE_USE[program]!.test(use))
  )
    return "destroy";
  if (program === "git") return GIT_READS.test(use) && !use.includes("--output") ? "read" : "write";
  if (program === "sed") return /^-n '?[\d,$]+p\b/.test(use) ? "read" : "write";
  if (READS.has(program))
    return /(?:^| )(?:-fprint|--output|--pre\b)/.test(use) || (program === "sort" && /(?:^| )-\w*o/.test(use))
      ? "write"
      : "read";
  return DESTRUCTIVE_VERB.test(use) ? "destroy" : "write";
}
