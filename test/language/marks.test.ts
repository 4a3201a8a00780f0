import assert from "node:assert/strict";
import { checkConfig } from "../../sandbox/language/check.js";
import { completionsAt, hoverAt } from "../../sandbox/language/suggest.js";
import { CONFIG_FILE, knowledgeOf, reading } from "./knowledge.js";

const DEMO = "version: 1\nextends: demo\n";
const BINDING = `${DEMO}tools:\n  send_sms:\n    target: sms\n    `;
const knowledge = knowledgeOf(DEMO, []);

// ‸ is the cursor.
const at = (marked: string) =>
  ["gatehouse", BINDING + marked.replace("‸", ""), BINDING.length + marked.indexOf("‸"), knowledge] as const;
const labels = (marked: string) => completionsAt(...at(marked))!.suggestions.map(({ label }) => label);
const problems = (line: string) => checkConfig(CONFIG_FILE, { read: reading(BINDING + line) });

describe("private and public while typing", () => {
  it("offer true, false and what a condition can read", () => {
    const both = ["true", "false", "args", "tool", "action", "target", "conversation", "readsKeys", "sendsOut"];
    assert.deepEqual(labels("private: ‸"), both);
    assert.deepEqual(labels("public: ‸").toSorted(), [...both, "origins", "actor"].toSorted());
  });

  it("offer the binding's own arguments, and what a conversation has read", () => {
    assert.deepEqual(labels("public: args.‸"), ["to", "body"]);
    assert.deepEqual(labels("public: conversation.‸"), ["private", "untrusted", "privateSource", "untrustedSource"]);
  });

  it("explain the keys and the functions, and values too", () => {
    assert.match(hoverAt(...at("pub‸lic: true"))!.about, /^Outsiders can read/);
    assert.match(hoverAt(...at("private: reads‸Keys(args)"))!.about, /holds keys/);
    assert.match(hoverAt(...at("sensitive: { to: { val‸ues: [a] } }"))!.about, /^Values that pass/);
    assert.ok(labels("sensitive:\n      to:\n        ‸").includes("values"));
  });

  it("mark an argument that the tool lacks, with the nearest in its place", () => {
    const [{ severity, line, message, replacement }, ...more] = problems("public: args.bdy != ''");
    assert.deepEqual([severity, line, replacement, more], ["error", 6, "body", []]);
    assert.match(message, /^send_sms has no argument "bdy"/);
  });

  it("mark origins and actor in private alone, and not where they are only text", () => {
    const guarded = "sensitive: { to: [user] }\n    ";
    const condition = "origins.to == 'user' && actor.id == 'a'";
    assert.deepEqual(
      problems(`${guarded}private: ${condition}`).map(({ message }) => message.split(",")[0]),
      ['"private" cannot read origins', '"private" cannot read actor'],
    );
    assert.deepEqual([...problems(`${guarded}public: ${condition}`), ...problems("private: args.to == 'actor'")], []);
  });
});
