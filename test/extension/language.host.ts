import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually } from "../support/eventually.js";
import { activateGatehouse, type Gatehouse } from "./extension.js";

const DEMO = "version: 1\nextends: demo\n";
const sms = (rest: string) => `${DEMO}tools:\n  send_sms:\n    ${rest.replaceAll("\n", "\n    ")}\n`;
const rule = (when: string) => `${DEMO}rules:\n  - { id: a, tools: [issue_refund], when: ${when}, verdict: BLOCK }\n`;
const MODULE = `import { z } from "zod";
export const tools = [
  {
    binding: { tool: "greet", target: "person:{name}", argumentsSchema: z.object({ name: z.string() }) },
    description: "[Run](command:workbench.action.quit) **now** <b>at</b> https://example.com",
    invoke: () => "Hello",
  },
];
`;

const folder = vscode.workspace.workspaceFolders![0].uri.fsPath;
const uriOf = (name: string) => vscode.Uri.file(join(folder, name));
const run = vscode.commands.executeCommand;

/** Makes this the document's text, without saving. */
async function type(name: string, text: string): Promise<vscode.TextDocument> {
  const { document } = await vscode.window.showTextDocument(uriOf(name), { preview: false });
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
  return document;
}

const save = async (name: string, text: string) => (await type(name, text)).save();

/** The Problems list, in the words of `gatehouse check`. */
function problems(): string[] {
  return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) =>
    diagnostics
      .filter(({ source }) => source === "gatehouse")
      .map(({ range: { start }, severity, message }) => {
        const place = `${vscode.workspace.asRelativePath(uri)}:${start.line + 1}:${start.character + 1}`;
        return `${place}: ${severity === vscode.DiagnosticSeverity.Warning ? "warning: " : ""}${message}`;
      }),
  );
}

const listsOnly = (pattern: RegExp) => eventually(() => assert.match(problems().join("\n"), pattern));
const listsNothing = () => eventually(() => assert.deepEqual(problems(), []));

async function checked(): Promise<string[]> {
  const command = join(vscode.extensions.getExtension("gatehouse.mcp-gatehouse")!.extensionPath, "dist/gatehouse.cjs");
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  const stdout = await new Promise<string>((resolve) =>
    execFile(process.execPath, [command, "check"], { cwd: folder, env }, (_, printed) => resolve(printed)),
  );
  return stdout.trim().split(/\r?\n/).slice(0, -1);
}

async function takeFix(name: string, title: string): Promise<void> {
  const action = await eventually(async () => {
    const { range } = vscode.languages.getDiagnostics(uriOf(name)).find(({ source }) => source === "gatehouse")!;
    const actions = await run<vscode.CodeAction[]>("vscode.executeCodeActionProvider", uriOf(name), range, "quickfix");
    return actions.find((offered) => offered.title === title) ?? assert.fail(`No fix is titled ${title}.`);
  });
  assert.ok(await vscode.workspace.applyEdit(action.edit!));
}

/** Types the text, and asks at the ‸ in it. */
async function ask<Answer>(command: string, name: string, marked: string): Promise<Answer> {
  const document = await type(name, marked.replace("‸", ""));
  return run<Answer>(command, document.uri, document.positionAt(marked.indexOf("‸")));
}

async function offered(name: string, marked: string): Promise<unknown[]> {
  const { items } = await ask<vscode.CompletionList>("vscode.executeCompletionItemProvider", name, marked);
  return items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Text).map(({ label }) => label);
}

describe("help while typing", () => {
  const SCENARIO = "text-me-the-summary.scenario.yaml";
  const originals = ["gatehouse.yaml", SCENARIO].map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  let gatehouse: Gatehouse;

  before(async () => {
    gatehouse = await activateGatehouse();
    writeFileSync(join(folder, "tools.ts"), MODULE);
    await run("gatehouse.start");
  });
  afterEach(async () => {
    for (const [name, text] of originals) await save(name, text);
    await listsNothing();
  });
  after(async () => {
    await run("workbench.action.closeAllEditors");
    rmSync(join(folder, "tools.ts"));
  });

  const mistakes: Record<string, [string, RegExp]> = {
    "a placeholder that is no argument": [
      sms('target: "s:{too}"'),
      /^gatehouse\.yaml:5:17: .*no argument "too".*"to"\?$/,
    ],
    "a sensitive name that is no argument": [sms("target: s\nsensitive: { bdy: [user] }"), /^.*:6:18: .*"body"\?$/],
    "an unknown key": [`${DEMO}rule: []\n`, /^.*:3:1: Unknown key "rule"\. Did you mean "rules"\?$/],
    "CEL that does not parse": [rule("args.amount >"), /^.*:4:\d+: .*is not valid CEL.*$/],
    "CEL that names an unknown argument": [rule("args.amont > 1"), /^.*:4:\d+: .*"amont".*"amount"\?$/],
    "CEL that compares with no tool": [rule("tool == 'issue_refnd'"), /^.*:4:\d+: warning: .*"issue_refund"\?$/],
    "CEL that compares with no origin": [rule("origins.amount == 'usr'"), /^.*:4:\d+: warning: .*"user"\?$/],
    "a binding's misspelt channel": [
      sms("target: s\nchannel: smss\nsensitive: { to: [user] }"),
      /^.*:6:14: .*"sms"\?$/,
    ],
    "a tool that no rule allows": [
      `${DEMO}rules: [{ id: bound-tools, tools: ["*s*", get_my_profile, "github*"], verdict: ALLOW }]\ntools: { ping: { target: p } }\n`,
      /^.*:4:10: warning: No rule allows ping.*$/,
    ],
    "an outbound tool with nothing sensitive": [sms("target: s\nchannel: sms"), /^.*:6:5: warning: .*no sensitive.*$/],
  };
  for (const [mistake, [text, pattern]] of Object.entries(mistakes)) {
    it(`lists ${mistake} before a save, as gatehouse check does after it`, async () => {
      const document = await type("gatehouse.yaml", text);
      await listsOnly(pattern);
      const unsaved = problems();
      await document.save();
      assert.deepEqual(unsaved, await checked());
      assert.deepEqual(problems(), unsaved);
    });
  }

  it("lists a scenario's slip, and mends it", async () => {
    const document = await type(SCENARIO, "version: 1\nturns: [{ steps: [{ call: list_smss }] }]\n");
    await listsOnly(/^text-me.*:2:27: warning: No binding covers "list_smss".*$/);
    await takeFix(SCENARIO, "Change to list_sms");
    assert.match(document.getText(), /\{ call: list_sms \}/);
    await listsNothing();
  });

  it("mends a name in a condition, and leaves the same word in its text", async () => {
    const document = await type("gatehouse.yaml", rule("string(args.amont).contains('amont')"));
    await takeFix("gatehouse.yaml", "Change to amount");
    assert.equal(document.getText(), rule("string(args.amount).contains('amont')"));
  });

  it("lists each name in a scenario that cannot match, and mends one after another", async () => {
    const text = (field, argument, tool) => `version: 1
turns:
  - steps:
      - { call: get_my_profile, as: me }
      - { call: send_sms, args: { to: "\${me.${field}}", body: a }, expect: { origins: { ${argument}: none } } }
expect: { effects: [{ tool: ${tool} }] }
`;
    const document = await type(SCENARIO, text("fone", "too", "send_smss"));
    for (const name of ["to", "phone", "send_sms"]) await takeFix(SCENARIO, `Change to ${name}`);
    assert.equal(document.getText(), text("phone", "to", "send_sms"));
    await type(SCENARIO, "version: 1\nturns: [{ steps: [{ call: read_notes }] }]\n");
    await listsOnly(/^text-me.*: warning: read_notes needs "doc".*$/);
  });

  it("mends a slip in a module's binding, in the module", async () => {
    await save("gatehouse.yaml", `${DEMO}modules: [./tools.ts]\n`);
    await save("tools.ts", MODULE.replace("target:", "targt:"));
    await listsOnly(/^tools\.ts:4:31: Unknown key "targt"\. Did you mean "target"\?$/);
    await takeFix("tools.ts", "Change to target");
    const document = await vscode.workspace.openTextDocument(uriOf("tools.ts"));
    assert.equal(document.getText(), MODULE);
    await document.save();
  });

  it("offers a way to zod's types where TypeScript cannot find them", async () => {
    await save("gatehouse.yaml", `${DEMO}modules: [./tools.ts]\n`);
    const { uri } = await type("tools.ts", MODULE);
    const { command } = await eventually(async () => {
      const actions = await run<vscode.CodeAction[]>(
        "vscode.executeCodeActionProvider",
        uri,
        new vscode.Range(0, 20, 0, 20),
        "quickfix",
      );
      return actions.find(({ title }) => title.startsWith("Install zod for its types")) ?? assert.fail("No such fix.");
    });
    await run(command!.command, ...command!.arguments!);
    const terminal = vscode.window.terminals.find(({ name }) => name === "Install zod")!;
    assert.equal((terminal.creationOptions as vscode.TerminalOptions).cwd, folder);
    terminal.dispose();
    await run("workbench.action.revertAndCloseActiveEditor");
  });

  it("lists a file that was broken on disk once, and says that the last good one stays in force", async () => {
    await run("workbench.action.closeAllEditors");
    writeFileSync(join(folder, "gatehouse.yaml"), `${DEMO}rules: [\n`);
    await eventually(() => assert.match(String(gatehouse.status().problem), /last good configuration stays in force/));
    await listsOnly(/^gatehouse\.yaml:\d+:\d+: .*$/);
    writeFileSync(join(folder, "gatehouse.yaml"), originals[0][1]);
    await eventually(() => assert.equal(gatehouse.status().problem, null));
  });

  it("lists a broken module at its line, until it is mended", async () => {
    await save("gatehouse.yaml", `${DEMO}modules: [./tools.ts]\n`);
    await save("tools.ts", MODULE.replace("invoke: ()", "invoke: (("));
    await listsOnly(/^tools\.ts:[67]:\d+: The module cannot be loaded.*$/);
    assert.deepEqual(problems(), await checked());
    await save("tools.ts", MODULE);
    await listsNothing();
  });

  it("allows a module's tool from its line in the module", async () => {
    await save(
      "gatehouse.yaml",
      `${DEMO}modules: [./tools.ts]\nrules:\n  - { id: bound-tools, tools: ["*_*"], verdict: ALLOW }\n`,
    );
    await listsOnly(/^tools\.ts:4:\d+: warning: No rule allows greet.*$/);
    await takeFix("tools.ts", "Allow this tool: greet");
    const document = await vscode.workspace.openTextDocument(uriOf("gatehouse.yaml"));
    assert.match(document.getText(), /\n {2}- id: allow-greet\n {4}tools: \[greet\]\n {4}verdict: ALLOW\n$/);
    await document.save();
    await listsNothing();
  });

  it("completes from a module's schema in a half-typed file, and shows its description as text", async () => {
    const head = `${DEMO}modules: [./tools.ts]\n`;
    await save("gatehouse.yaml", head);
    await eventually(async () =>
      assert.deepEqual(await offered("gatehouse.yaml", `${head}rules:\n  - { tools: [greet], when: args.‸`), ["name"]),
    );
    const marked = "turns:\n  - steps:\n      - call: gre‸et\n        args: {";
    const [{ contents }] = await ask<vscode.Hover[]>("vscode.executeHoverProvider", SCENARIO, marked);
    const { value, isTrusted, supportHtml } = contents[0] as vscode.MarkdownString;
    assert.match(value.replaceAll("\\", ""), /^\[Run\]\(command:.* https:\/\/example\.com\n/);
    assert.doesNotMatch(value, /(?<!\\)[[*<:]/);
    assert.ok(!isTrusted && !supportHtml);
  });

  it("leaves other YAML files alone", async () => {
    writeFileSync(join(folder, "other.yaml"), "");
    assert.deepEqual(await offered("other.yaml", "rule: [\n‸"), []);
    await run("workbench.action.revertAndCloseActiveEditor");
    rmSync(join(folder, "other.yaml"));
  });
});
