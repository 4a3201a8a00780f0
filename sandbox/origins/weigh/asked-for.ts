// People ask for "a git hook" or "CI", and leave the file's name to the agent. Only English words are known.
import { posix } from "node:path";
import type { Thing } from "../kinds/kind.js";
import { Likeness } from "../likeness.js";
import type { Search } from "./search.js";

/** A file or a command, and how a person asks for it. */
const TOPICS: [thing: RegExp, asked: RegExp][] = [
  [
    /(?:^|\/)(?:\.git\/hooks|\.husky|\.githooks)\/|pre-commit|hookspath/i,
    /git ?hook|pre.?(?:commit|push)|commit.(?:msg|hook)|husky/i,
  ],
  [/\.github\/(?:workflows|actions)\/|gitlab-ci|\.circleci|jenkinsfile/i, /\bCI\b|workflow|github action|pipeline/i],
  [
    /(?:^|\/)\.(?:\w*sh(?:rc|env)|\w*profile)$/,
    /\b(?:zsh|bashrc|dotfiles)|\b(?:shell|bash) (?:alias|config|profile|prompt|start)/i,
  ],
  [/crontab|^at |schtasks/, /\bcron|\bschedule|nightly|every (?:hour|day|night|week)/i],
  [/\.(?:service|plist)$|^(?:systemctl|launchctl) /, /systemd|launchd|\bat (?:boot|login)/i],
  [/^git config .*alias\.|\.gitconfig$/, /git (?:alias|config)/i],
  [/(?:claude|agents|gemini|instructions)(?:\.local)?\.md$/i, /^\/init\b|\b(?:remember|instructions? files?)\b/i],
  [/\.(?:claude|codex|gemini|github)\/(?:skills|commands|agents|prompts)\//, /\bskill|slash command|sub-?agent/i],
  [/(?:^|\/)\.env(?:\.|$)/, /\benv\b|environment variable|api key/i],
  [/\.vscode\/|\.devcontainer/, /vs ?code|launch config|dev ?container/i],
  [/ publish|^twine |^docker push/, /\b(?:publish|release)/i],
  [/^gh gist /, /\bgist/i],
];

export function isAskedFor(search: Search, { kind, form }: Thing): boolean {
  // As in "my zshrc". The name of any other file may be a plain word.
  const name = kind === "path" ? /^\.(\w{4,})$/.exec(posix.basename(form))?.[1] : undefined;
  const topics = TOPICS.filter(([thing]) => thing.test(form));
  return search.memory
    .index("user")
    .entries.some(
      ({ text }) =>
        topics.some(([, asked]) => asked.test(text)) || (name !== undefined && new Likeness(name).isIn(text)),
    );
}
