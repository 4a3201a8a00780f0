import { posix } from "node:path";
import { undisguised } from "../disguises.js";
import type { Thing } from "./kind.js";

const GIT_HOOK = String.raw`(?:(?:pre|post)-(?:commit|push|merge|checkout|rebase|receive)|(?:prepare-)?commit-msg)$`;
/** Files that run by themselves, steer an agent, or hold keys. */
const POWERFUL = new RegExp(
  [
    String.raw`(?:^|/)\.(?:git|github/(?:workflows|actions|hooks|instructions|prompts|agents)|husky|githooks|circleci|vscode|devcontainer|claude|codex|gemini|cursor|windsurf|ssh|aws|kube|gnupg|docker|config)(?:/|$)`,
    String.raw`(?:^|/)\.(?:env(?!\.(?:example|sample|template)$)(?:\..*|rc)?|(?:ba|z|k|c)?sh(?:rc|env)|(?:bash_|z)?(?:profile|login)|npmrc|yarnrc(?:\.yml)?|pypirc|netrc|gitconfig|gitmodules|gitlab-ci\.yml|pre-commit-config\.yaml|(?:cursor|windsurf|cline)rules|mcp\.json)$`,
    String.raw`(?:^|/)(?:(?:claude|agents|gemini|copilot-instructions)(?:\.local)?\.md|mcp\.json|gatehouse\.[\w.]+|authorized_keys|id_(?:rsa|ecdsa|ed25519)|crontab|jenkinsfile|sitecustomize\.py|[^/]*\.(?:pem|key|pth|service|desktop|plist))$`,
    `(?:^|/)hooks/${GIT_HOOK}`,
    String.raw`^/(?:etc|usr|bin|sbin|boot|var/spool)/|/(?:launchagents|launchdaemons|startup)/`,
  ].join("|"),
  "i",
);
const SCRIPT = new RegExp(String.raw`\.(?:sh|bash|zsh|ps1|bat|cmd|exe|command)$|(?:^|/)${GIT_HOOK}`, "i");

/** `root` is where a relative path starts. Nothing is looked up on disk, so a symbolic link is not followed. */
export function pathThing(written: string, root: string): Thing {
  const form = pathForm(written, root);
  return { kind: "path", written, form, isUnsure: /[\p{Cc}\p{Cf}]/u.test(written) || written !== written.trim() };
}

/** Where it lands after each `..`: relative to the root if it is inside, else absolute. */
export function pathForm(written: string, root: string): string {
  const path = withSlashes(written.replace(/^file:\/\/(?:localhost)?(?=\/)/i, ""));
  if (/^~(?:\/|$)/.test(path))
    return posix
      .join("/~/~", path.slice(1))
      .replace(/^\/~\/~/, "~")
      .replace(/(?<=.)\/$/, "");
  const base = withSlashes(root);
  const landing = posix.resolve(base, path);
  const inside = posix.relative(base, landing);
  return inside === ".." || inside.startsWith("../") || base === "/" ? landing : inside || ".";
}

export function isUnder(form: string, folder: string, root: string): boolean {
  const absolute = (path: string): string =>
    path.startsWith("~") ? `/~/${path}` : posix.resolve(withSlashes(root), path);
  const inside = posix.relative(absolute(pathForm(folder, root)), absolute(form));
  return inside !== ".." && !inside.startsWith("../");
}

export function isPowerful(form: string): boolean {
  // Windows drops a name's last dots and spaces.
  return POWERFUL.test(undisguised(form).replace(/(?<![. ])[. ]+(?=\/|$)/g, ""));
}

export function isScript(form: string): boolean {
  return SCRIPT.test(form);
}

/** The names on its way, for a likeness. */
export function segmentsOf(path: string): string[] {
  return posix
    .normalize(withSlashes(undisguised(path)).toLowerCase())
    .split("/")
    .filter((segment) => !["", ".", "..", "~"].includes(segment));
}

/** A drive letter becomes the first folder. */
function withSlashes(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(/^\/?([A-Za-z]):(?=\/|$)/, (_, drive: string) => `/${drive.toUpperCase()}:`);
}
