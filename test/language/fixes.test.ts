import assert from "node:assert/strict";
import type { ProvidedTool } from "../../sandbox/config/known-tools.js";
import { checkConfig } from "../../sandbox/language/check.js";
import { additionFix, replacementFix } from "../../sandbox/language/fixes.js";
import { applyEdit } from "../../sandbox/yaml/add-entries.js";
import { CONFIG_FILE, EDIT_FILE, knowledgeOf, providedTool, reading } from "./knowledge.js";

const DEMO = "version: 1\nextends: demo\n";

/** Takes the first problem's fix until no problem is left. */
function mended(text: string, provided: ProvidedTool[] = [], rounds = 5): string {
  const [problem] = checkConfig(CONFIG_FILE, { read: reading(text), provided: () => provided });
  if (!problem) return text;
  const fix = problem.lacks
    ? additionFix(problem.lacks, CONFIG_FILE, text, knowledgeOf(text, provided))
    : replacementFix(problem, text);
  assert.ok(fix && rounds > 0, problem.message);
  return mended(applyEdit(text, fix.edit), provided, rounds - 1);
}

describe("quick fixes", () => {
  it("mend a key, a placeholder and a sensitive name, in a CRLF file with accents", () => {
    const file = (key: string, name: string) =>
      `${DEMO}# é😀\ntools:\n  send_sms:\n    ${key}: "sms:{${name}}"\n    sensitive: { ${name}: [user] }\n`.replaceAll(
        "\n",
        "\r\n",
      );
    assert.equal(mended(file("targte", "bdy")), file("target", "body"));
  });

  it("keep the line after a folded condition", () => {
    const rule = (when: string) =>
      `${DEMO}rules:\n  - id: a\n    when: ${when}\n    tools: [issue_refund]\n    verdict: BLOCK\n`;
    assert.equal(mended(rule(">-\n      args.amont > 1")), rule(">-\n      args.amount > 1"));
  });

  it("bind a tool from its schema and then allow it, whatever its name", () => {
    for (const name of ["send_mail", "a: b # c", "null", "x\n\u2028y"]) {
      const provided = [providedTool(name, "to", "body")];
      const { config } = knowledgeOf(mended("version: 1", provided), provided);
      assert.deepEqual([...config.bindings.get(name)!.sensitive.keys()], ["to", "body"]);
      assert.deepEqual(
        config.rules.map(({ tools, verdict }) => [tools, verdict]),
        [[[name], "ALLOW"]],
      );
    }
  });

  const bound = (binding: string) =>
    `version: 1\ntools:\n  edit_file:${binding}\nrules: [{ id: all, verdict: ALLOW }]\n`;

  it("mend a nested path that is misspelt, malformed or lacks its start, and a name in free", () => {
    const file = (path: string, free: string) =>
      bound(` { target: a, sensitive: { ${path}: code }, free: [path, "edits[].oldText", ${free}] }`);
    for (const path of ['"edits[].newTxt"', '"edits[0].newText"', "edits.newText", "newText"])
      assert.equal(mended(file(path, "dry_run"), [EDIT_FILE]), file('"edits[].newText"', "dryRun"));
  });

  it("put a lone origin in a list", () => {
    const file = (origin: string) => bound(` { target: a, sensitive: { path: ${origin} } }`);
    for (const origin of ["user", "usr"]) assert.equal(mended(file(origin), [EDIT_FILE]), file("[user]"));
  });

  it("guard each argument that is neither sensitive nor free, in the binding's own layout", () => {
    assert.equal(
      mended(bound("\n    target: a\n    free: [] # none"), [EDIT_FILE]),
      bound(
        '\n    target: a\n    free: ["edits[].oldText", dryRun] # none\n    sensitive:\n      path: path\n      "edits[].newText": code',
      ),
    );
    assert.equal(
      mended(bound(" { target: a, sensitive: { to: email }, free: [] }"), [providedTool("edit_file", "to", "bcc")]),
      bound(" { target: a, sensitive: { to: email, bcc: email }, free: [] }"),
    );
  });

  it("guard nothing through an alias", () => {
    const text = `x-a: &a { target: a, free: [] }\n${bound(" *a")}`;
    assert.throws(() => mended(text, [EDIT_FILE]), /without an anchor or alias/);
  });

  it("never reuse a rule's id", () => {
    const text = "version: 1\ntools: { list_sms: { target: a } }\nrules: [{ id: allow-list-sms, verdict: BLOCK }]";
    assert.match(mended(text), /id: allow-list-sms-2, tools: \[list_sms\]/);
  });

  it("write no rule for a name that would cover other tools", () => {
    assert.throws(() => mended("version: 1", [providedTool("*")]), /would stand for other tools/);
  });
});
