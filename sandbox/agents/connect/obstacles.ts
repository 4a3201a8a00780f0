// What in the user's settings keeps an agent from running the hooks. It is named, and never changed.
import { homedir } from "node:os";
import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { shortPath, unlessBroken } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";
import { AGENT_TITLES, type Agent, HOOK_FILES } from "../names.js";
import { nodeAt } from "./json-edit.js";

interface Switch {
  /** The first of these that has the setting decides. */
  files: string[];
  setting: string[];
  isOff: (value: unknown) => boolean;
}

const isTrue = (value: unknown) => value === true;
const isFalse = (value: unknown) => value === false;

function switchesOf(project: string, agent: Agent): Switch[] {
  const own = join(project, HOOK_FILES[agent]);
  const home = (variable: string, folder: string) => process.env[variable] || join(homedir(), folder);
  switch (agent) {
    case "claude": {
      const user = join(home("CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
      const files = [join(project, ".claude/settings.local.json"), own, user];
      return [{ files, setting: ["disableAllHooks"], isOff: isTrue }];
    }
    case "codex": {
      const files = [join(project, ".codex/config.toml"), join(home("CODEX_HOME", ".codex"), "config.toml")];
      return [{ files, setting: ["features", "hooks"], isOff: isFalse }];
    }
    case "copilot": {
      const shared = [".github/copilot", ".claude"].flatMap((folder) =>
        ["settings.local.json", "settings.json"].map((name) => join(project, folder, name)),
      );
      const user = ["settings.json", "config.json"].map((name) => join(home("COPILOT_HOME", ".copilot"), name));
      return [[own], [...shared, ...user]].map((files) => ({ files, setting: ["disableAllHooks"], isOff: isTrue }));
    }
    case "gemini": {
      const files = [own, join(home("GEMINI_CLI_HOME", ""), ".gemini/settings.json")];
      const namesOurs = (names: unknown) => Array.isArray(names) && names.includes("gatehouse");
      return [
        { files, setting: ["hooksConfig", "enabled"], isOff: isFalse },
        // These lists are joined, so each counts.
        ...files.map((file) => ({ files: [file], setting: ["hooksConfig", "disabled"], isOff: namesOurs })),
      ];
    }
    case "vscode": {
      const files = [join(project, ".vscode/settings.json")];
      return [["chat.useHooks"], ["chat.hookFilesLocations", ".github/hooks"]].map((setting) => ({
        files,
        setting,
        isOff: isFalse,
      }));
    }
  }
}

export function obstaclesFor(project: string, agent: Agent): string[] {
  const found = switchesOf(project, agent).flatMap(({ files, setting, isOff }) => {
    const file = files.find((one) => valueIn(one, setting) !== undefined);
    return file !== undefined && isOff(valueIn(file, setting))
      ? `Change ${setting.join(".")} in ${shortPath(file)}. As it is, ${AGENT_TITLES[agent]} does not run the hooks.`
      : [];
  });
  return [...new Set(found)];
}

function valueIn(file: string, setting: string[]): unknown {
  const text = unlessBroken(() => readText(file)) ?? "";
  if (file.endsWith(".toml")) return tomlFlag(text, setting.join("."));
  const node = nodeAt(text, setting);
  return node && getNodeValue(node);
}

/** Finds `key = true` or `false` under its table or with a dotted name, which is how Codex and its manual write one. */
function tomlFlag(text: string, name: string): boolean | undefined {
  let table = "";
  for (const line of text.split("\n")) {
    const header = /^\s*\[(.+?)\]/.exec(line)?.[1];
    if (header !== undefined) table = `${header.trim()}.`;
    const [, key, value] = /^\s*([\w.]+)\s*=\s*(true|false)\b/.exec(line) ?? [];
    if (`${table}${key}` === name) return value === "true";
  }
  return undefined;
}
