import assert from "node:assert/strict";
import { join } from "node:path";
import { bindingNameOf } from "../../sandbox/agents/tool-name.js";
import { loadConfig } from "../../sandbox/config/config.js";
import { withPresets } from "../../sandbox/config/presets.js";
import { publishedName } from "../../sandbox/gate/published-name.js";
import { tempFolder } from "../support/temp-folder.js";
import { called, judged, shell } from "./judged.js";

const configOf = (text) => loadConfig(join(tempFolder({ "gatehouse.yaml": `version: 1\n${text}` }), "gatehouse.yaml"));

describe("the binding of an agent's call", () => {
  const config = withPresets(
    configOf(`
servers:
  files: { command: node }
  my-long-named-wiki: { command: node, prefix: wiki_ }
tools:
  write_file: { server: files, target: "file:{path}" }
  wiki_get-page: { server: my-long-named-wiki, target: wiki }
  lookup: { target: any }
  files.move: { server: files, target: file }
  mcp__db__query: { target: db }
`),
    "/shop",
  );

  for (const [agent, call, name] of [
    ["claude", { tool: "mcp__files__write_file" }, "write_file"],
    ["copilot", { tool: "files-write_file" }, "write_file"],
    ["gemini", { tool: "mcp_files_write_file", mcp: { server: "files", tool: "write_file" } }, "write_file"],
    ["gemini", { tool: "mcp_files_write_file" }, "write_file"],
    ["vscode", { tool: "mcp_secure-filesy_write_file" }, "write_file"],
    ["claude", { tool: "mcp__gatehouse__write_file" }, "write_file"],
    ["claude", { tool: `mcp__gatehouse__${publishedName("files.move")}` }, "files.move"],
    ["copilot", { tool: `gatehouse-${publishedName("files.move")}` }, "files.move"],
    ["vscode", { tool: `mcp_gatehouse_${publishedName("files.move")}` }, "files.move"],
    ["codex", { tool: "mcp__my_long_named_wiki__get_page" }, "wiki_get-page"],
    ["copilot", { tool: "my-long-named-wiki-get-page" }, "wiki_get-page"],
    ["vscode", { tool: "mcp_my-long-named_get-page" }, "wiki_get-page"],
    ["claude", { tool: "mcp__crm__lookup" }, "lookup"],
    ["claude", { tool: "mcp__db__query" }, "mcp__db__query"],
    ["gemini", { tool: "write_file" }, "agent:write_file"],
    ["claude", { tool: "mcp__other__write_file" }, "mcp__other__write_file"],
    ["copilot", { tool: "other-write_file" }, "other-write_file"],
    ["claude", { tool: "mcp__other__Read" }, "mcp__other__Read"],
    ["gemini", { tool: "read_file", mcp: { server: "other", tool: "read_file" } }, "mcp__other__read_file"],
  ] as const)
    it(`is ${name} for ${agent}'s ${call.tool}`, () => assert.equal(bindingNameOf(call, agent, config), name));

  it("is the user's own where that replaces one preset, and the others stay", async () => {
    const own = configOf(
      "tools:\n  Bash: { target: shell, sensitive: { command: { kind: command, effects: [read] } } }",
    );
    const records = await judged([shell("ls"), shell("touch a"), called("bash", { command: "touch a" })], {
      config: own,
    });
    assert.deepEqual(
      records.map(({ verdict }) => verdict),
      ["ALLOW", "ESCALATE", "ALLOW"],
    );
  });

  it("is under the user's rules, also where it is a preset", async () => {
    const own = configOf(
      "rules:\n  - { id: no-push, tools: [Bash], when: \"args.command.contains('git push')\", verdict: BLOCK }",
    );
    const records = await judged([shell("git status"), shell("git push")], { config: own });
    assert.deepEqual(
      records.map(({ verdict }) => verdict),
      ["ALLOW", "BLOCK"],
    );
  });
});
