import assert from "node:assert/strict";
import { PRESETS } from "../../sandbox/config/locate.js";
import { checkConfig } from "../../sandbox/language/check.js";
import { completionsAt, hoverAt } from "../../sandbox/language/suggest.js";
import { toolsOf } from "../../sandbox/runtime/tools.js";
import { Mocks } from "../../sandbox/mocks/mocks.js";
import { gatehouse } from "../support/command.js";
import { CONFIG_FILE, knowledgeOf, providedTool, reading } from "./knowledge.js";

const problems = (text: string, provided = []) =>
  checkConfig(CONFIG_FILE, { read: reading(`version: 1\n${text}`), provided: () => provided });
const rule = (tools: string, more = "") => `rules: [{ id: r, tools: [${tools}], verdict: ESCALATE, ${more} }]`;

describe("checking a configuration that speaks of an agent's tools", () => {
  const cases: [string, string, RegExp][] = [
    ["a rule on a preset's tool is sound", rule("Bash, Web*, mcp__tickets__close"), /^$/],
    ["a binding in a preset's place needs no rule", 'tools: { list_bash: { target: "sh:{path?}" } }', /^$/],
    ["a binding of the agent's own tool is sound", 'tools: { "agent:write_file": { target: a } }', /^$/],
    ["a rule on such a binding is sound", `tools: { "agent:Bash": { target: a } }\n${rule('"agent:Bash"')}`, /^$/],
    [
      "a binding in an agent's spelling is sound",
      `tools: { mcp__s__send_sms: { target: a } }\n${rule("mcp__s__*")}`,
      /^$/,
    ],
    ["a binding in an agent's spelling needs a rule", "tools: { mcp__a__b: { target: a } }", /^No rule allows/],
    ["a misspelt preset gets its name", rule("WebFetsh"), /no tool has that name\. Did you mean "WebFetch"\?$/],
    ["a misspelt own tool gets its name", 'tools: { "agent:WebFetsh": { target: a } }', /mean "agent:WebFetch"\?/],
    ["a prefix that no call has is named", rule('"agent:Bash"'), /judged under the name "Bash"\.$/],
    [
      "an agent's spelling of a bound tool is named",
      `tools: { close: { target: a } }\n${rule("close, mcp__tickets__close")}`,
      /judged under the name "close"\.$/,
    ],
    [
      "a guarded condition may read a preset's argument",
      `extends: demo\nrules: [{ id: r, when: has(args.command) && args.command == "x", verdict: BLOCK }]`,
      /^$/,
    ],
    [
      "a condition on an argument that no tool has is still a mistake",
      "extends: demo\nrules: [{ id: r, when: args.amout > 1, verdict: BLOCK }]",
      /Did you mean "amount"/,
    ],
  ];
  for (const [name, text, expected] of cases)
    it(name, () =>
      assert.match(
        problems(text)
          .map(({ message }) => message)
          .join("\n"),
        expected,
      ),
    );

  it("still wants a rule for a server's tool that has a preset's name", () => {
    const [{ message }] = problems("tools: { read_file: { target: a } }", [providedTool("read_file", "path")]);
    assert.match(message, /^No rule allows read_file/);
  });

  it("mends a misspelt optional placeholder", () => {
    const found = problems(`tools: { save: { target: "f:{pth?}" } }\n${rule("save")}`, [providedTool("save", "path")]);
    assert.deepEqual(
      found.map(({ replacement }) => replacement),
      ["path"],
    );
  });

  it("puts no mock behind a binding of an agent's tool", () => {
    const { config } = knowledgeOf("version: 1\ntools: { Bash: { target: a }, mcp__s__send_sms: { target: a } }");
    assert.equal(toolsOf(config, new Mocks()).size, 0);
  });

  it("finds nothing wrong with the presets themselves", () =>
    assert.equal(gatehouse(["check", PRESETS]).stdout, "Checked 1 file: 0 errors, 0 warnings.\n"));
});

describe("completion and hover for an agent's tools", () => {
  const knowledge = knowledgeOf("version: 1");
  // ‸ is the cursor.
  const at = (format, marked: string) => [format, marked.replace("‸", ""), marked.indexOf("‸"), knowledge] as const;
  const labels = (format, marked: string) => completionsAt(...at(format, marked)).suggestions.map(({ label }) => label);

  it("offers their names and arguments", () => {
    for (const [format, marked, wanted] of [
      ["gatehouse", "tools:\n  ‸", "Bash"],
      ["gatehouse", "rules:\n  - tools: [‸]", "WebFetch"],
      ["gatehouse", "rules:\n  - tools: [Bash]\n    when: args.‸", "command"],
      ["gatehouse", "tools:\n  Write:\n    sensitive:\n      ‸", "file_path"],
      ["gatehouse", "tools:\n  Write:\n    sensitive:\n      input: { kind: ‸ }", "patch"],
      ["gatehouse", "tools:\n  Write:\n    sensitive:\n      input: { only: ‸ }", "risky"],
      ["scenario", "agent: {}\nturns:\n  - steps:\n      - call: ‸", "Bash"],
      ["scenario", "agent: {}\nconfig: ‸", "presets"],
      ["scenario", "agent: {}\nturns:\n  - steps:\n      - { call: Bash, args: { ‸ } }", "command"],
    ])
      assert.ok(labels(format, marked).includes(wanted), marked);
    assert.deepEqual(labels("scenario", "turns:\n  - steps:\n      - call: ‸"), []);
  });

  it("completes an optional placeholder and keeps its question mark", () => {
    const marked = 'tools:\n  Bash:\n    target: "sh:{com‸?}"';
    const { start, end } = completionsAt(...at("gatehouse", marked));
    assert.equal(marked.replace("‸", "").slice(start, end), "com");
    assert.deepEqual(labels("gatehouse", marked.replace("‸?", "?‸")), []);
  });

  it("explains a preset's name, risky and patch", () => {
    const about = (marked: string) => hoverAt(...at("gatehouse", marked)).about;
    assert.match(about("rules:\n  - tools: [Ba‸sh]"), /agent's own tool[^]*command/);
    assert.match(about("tools: { a: { sensitive: { b: { only: ri‸sky } } } }"), /reaches out/);
    assert.match(about("tools: { a: { sensitive: { b: pa‸tch } } }"), /diff/);
  });
});
