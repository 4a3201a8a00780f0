import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageFile } from "../../sandbox/package-files.js";
import { gatehouse } from "../support/command.js";
import { PAGES, proseOf, textOf } from "./pages.js";

const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function keysOf(schema) {
  if (typeof schema !== "object" || schema === null) return [];
  return [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysOf)];
}

/** Each command's words and flags, from its own help. */
function commandsBelow(words) {
  const [usage, listed = ""] = gatehouse([...words, "--help"]).stdout.split("\nCommands:\n");
  const below = Array.from(listed.matchAll(/^ {2}([a-z]+)/gm), ([, name]) => name).filter((name) => name !== "help");
  if (below.length > 0) return below.flatMap((name) => commandsBelow([...words, name]));
  return [{ name: words.join(" "), flags: Array.from(usage.matchAll(/^ {2}(--[\w-]+)/gm), ([, flag]) => flag) }];
}

describe("the manual", () => {
  it("holds at most 22,000 words", () => {
    const words = PAGES.flatMap((page) => textOf(page).match(/\S+/g)).length;
    assert.ok(words <= 22_000, `${words} words`);
  });

  it("links only to files and headings that exist, and to each of its pages", () => {
    const links = PAGES.flatMap((page) =>
      Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
        page,
        file: path ? join(dirname(page), path) : page,
        anchor,
      })),
    );
    assert.deepEqual(
      links.filter(
        ({ file, anchor }) => !existsSync(packageFile(file)) || (anchor && !anchorsOf(file).includes(anchor)),
      ),
      [],
    );
    const fromReadme = links.filter(({ page }) => page === "README.md").map(({ file }) => file);
    assert.deepEqual(
      PAGES.filter((page) => !fromReadme.includes(page)),
      ["README.md"],
    );
  });

  it("gives each command, with each of its flags", function () {
    this.timeout(60_000);
    const page = textOf("docs/cli.md");
    const commands = commandsBelow([]);
    assert.ok(commands.some(({ name, flags }) => name === "audit verify" && flags.includes("--head")));
    for (const { name, flags } of commands) {
      const row = page.split("\n").find((line) => line.startsWith(`| \`gatehouse ${name}`));
      assert.ok(row, name);
      const section = page.split(/^#+ /m).find((part) => part.startsWith(`${name}\n`)) ?? "";
      for (const flag of flags) assert.ok(flag === "--config" || (row + section).includes(flag), `${name} ${flag}`);
    }
  });

  it("gives each of the editor's commands and settings", () => {
    const { commands, configuration } = JSON.parse(textOf("package.json")).contributes;
    const page = textOf("docs/cli.md");
    assert.deepEqual(
      [...commands.map(({ title }) => title), ...Object.keys(configuration.properties)].filter(
        (name) => !page.includes(name),
      ),
      [],
    );
  });

  it("names no command of the editor's that does not exist", () => {
    const titles = JSON.parse(textOf("package.json")).contributes.commands.map(({ title }) => title);
    const named = PAGES.flatMap((page) => Array.from(textOf(page).matchAll(/\*\*Gatehouse: (.+?)\*\*/g), ([, t]) => t));
    assert.ok(named.length > 0);
    assert.deepEqual(
      named.filter((title) => !titles.includes(title)),
      [],
    );
  });

  for (const [format, page] of [
    ["gatehouse", "docs/configuration.md"],
    ["scenario", "docs/scenarios.md"],
  ])
    it(`gives each key of the ${format} format`, () => {
      const keys = new Set(keysOf(JSON.parse(textOf(`dist/schemas/${format}.schema.json`))));
      const inCode = new Set(
        proseOf(page)
          .match(/`[^`\n]+`/g)
          .flatMap((code) => code.match(/\w+/g) ?? []),
      );
      assert.ok(keys.has("version"));
      assert.deepEqual(
        [...keys].filter((key) => !inCode.has(key)),
        [],
      );
    });
});
