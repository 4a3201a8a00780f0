import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packageFile } from "../package-files.js";
import { readText } from "../yaml/read-text.js";

export interface StarterFile {
  file: string;
  /** False if it was there already, and was left as it is. */
  written: boolean;
}

/** Writes a commented configuration and one scenario beside it. It overwrites nothing. */
export function writeStarter(configFile: string): [config: StarterFile, scenario: StarterFile] {
  const folder = dirname(configFile);
  const otherSpelling = join(folder, "gatehouse.yml");
  mkdirSync(folder, { recursive: true });
  const isUsual = basename(configFile) === "gatehouse.yaml";
  const config = create(
    isUsual && existsSync(otherSpelling) ? otherSpelling : configFile,
    starterText("gatehouse.yaml"),
  );

  // Somebody else's configuration may not have the tools that the scenario calls.
  const named = !config.written ? "demo" : isUsual ? undefined : JSON.stringify(`./${basename(configFile)}`);
  const scenario = starterText("first.scenario.yaml").replace(/^version: .*\n/m, (line) =>
    named ? `${line}config: ${named}\n` : line,
  );
  return [config, create(join(folder, "first.scenario.yaml"), scenario)];
}

function starterText(name: string): string {
  return readText(packageFile(`sandbox/demo/starter/${name}`));
}

function create(file: string, text: string): StarterFile {
  if (existsSync(file)) return { file, written: false };
  writeFileSync(file, text, { flag: "wx" });
  return { file, written: true };
}
