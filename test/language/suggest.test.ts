import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { configSchema } from "../../sandbox/config/config-schema.js";
import { DEMO_CONFIG } from "../../sandbox/config/locate.js";
import type { Format } from "../../sandbox/language/formats.js";
import { completionsAt, hoverAt } from "../../sandbox/language/suggest.js";
import { effectSchema, kindSchema } from "../../sandbox/origins/kinds/kind.js";
import { EDIT_FILE, knowledgeOf, providedTool } from "./knowledge.js";

const knowledge = {
  ...knowledgeOf(
    'version: 1\nextends: demo\ntools: { edit_file: { target: a, sensitive: { "edits[].newText": code } } }',
    [providedTool("odd: #name", "a b"), EDIT_FILE],
  ),
  descriptions: new Map([["odd: #name", "Turns\u202e around"]]),
};
const STEPS = "turns:\n  - steps:\n      - { call: get_my_profile, as: me }\n      - ";
const EDIT = "tools:\n  edit_file:\n    ";

// ‸ is the cursor.
const at = (format: Format, marked: string) =>
  [format, marked.replace("‸", ""), marked.indexOf("‸"), knowledge] as const;
const labels = (format: Format, marked: string) =>
  completionsAt(...at(format, marked))?.suggestions.map(({ label }) => label) ?? [];

function accept(format: Format, marked: string, label: string): string {
  const { start, end, suggestions } = completionsAt(...at(format, marked))!;
  const text = marked.replace("‸", "");
  return text.slice(0, start) + suggestions.find((word) => word.label === label)!.text + text.slice(end);
}

describe("completion", () => {
  const ORIGINS = ["user", "records", "named_source", "listed", "composed", "untrusted_tool"];
  const cases: [Format, string, string, string[]][] = [
    ["gatehouse", "every key in an empty file", "‸", Object.keys(configSchema.shape)],
    [
      "gatehouse",
      "a rule's missing keys",
      "rules:\n  - id: a\n    w‸\n    verdict: ALLOW",
      ["tools", "when", "reason"],
    ],
    ["gatehouse", "keys in a new item", "rules:\n  - ‸\nx: 1", ["id", "tools", "when", "verdict", "reason"]],
    ["gatehouse", "keys in an open brace", "rules:\n  - { id: a, when: b, tools: [c], ‸\nx: 1", ["verdict", "reason"]],
    ["gatehouse", "verdicts", "rules:\n  - verdict: ‸\n    id: a", ["ALLOW", "BLOCK", "ESCALATE"]],
    ["gatehouse", "the version", "version: ‸", ["1"]],
    ["gatehouse", "true and false", "tools:\n  a:\n    readOnly: ‸", ["true", "false"]],
    ["gatehouse", "unlisted origins", "tools:\n  a:\n    sensitive:\n      b: [user, ‸\nrules:", ORIGINS.slice(1)],
    ["gatehouse", "origins in a block list", "tools:\n  a:\n    sensitive:\n      b:\n        - ‸", ORIGINS],
    ["gatehouse", "sensitive arguments", "tools:\n  send_sms:\n    sensitive:\n      ‸\nrules:", ["to", "body"]],
    [
      "gatehouse",
      "nested paths that are not free",
      `${EDIT}free: [dryRun, "edits[].oldText"]\n    sensitive:\n      ‸`,
      ["path", "edits", "edits[].newText"],
    ],
    [
      "gatehouse",
      "free paths that nothing covers",
      `${EDIT}sensitive: { edits: text }\n    free: [path, ‸]`,
      ["dryRun"],
    ],
    ["gatehouse", "effects", `${EDIT}sensitive: { a: { effects: [read, ‸] } }`, ["write", "destroy"]],
    [
      "scenario",
      "the arguments that have a tag",
      `${STEPS}{ call: edit_file, expect: { origins: { ‸ } } }`,
      ["edits[].newText"],
    ],
    ["gatehouse", "placeholders in an open quote", 'tools:\n  send_sms:\n    target: "s:{‸\nrules:', ["to", "body"]],
    ["gatehouse", "the covered tools' arguments", "rules:\n  - when: size(args.‸\n    tools: [send_*]", ["to", "body"]],
    [
      "gatehouse",
      "a folded condition's",
      "rules:\n  - tools: [read_notes]\n    when: >\n      1 &&\n      args.‸",
      ["doc"],
    ],
    [
      "gatehouse",
      "only sensitive origins",
      "rules:\n  - tools: [update_customer]\n    when: origins.‸",
      ["customerId"],
    ],
    ["gatehouse", "tags in a condition", 'rules:\n  - when: origins.to == "‸"', ORIGINS],
    ["gatehouse", "channels", "host: { channels: [sms, ‸] }", ["github"]],
    ["gatehouse", "words below a broken line", "host: [\ndenials: ‸", ["error", "result"]],
    ["gatehouse", "words beside an alias with no anchor", "host: *gone\ndenials: ‸", ["error", "result"]],
    ["gatehouse", "nothing in a comment", "rules:\n  # ‸\n", []],
    ["gatehouse", "nothing in prose", "rules:\n  - reason: See args.‸", []],
    ["scenario", "a step's arguments", `${STEPS}args: { to: x, ‸ }\n        call: send_sms`, ["body"]],
    ["scenario", "earlier steps only", `${STEPS}retry: ‸\n      - { call: list_sms, as: later }`, ["me"]],
    ["scenario", "steps in a reference", `${STEPS}args: { to: "\${‸}" }`, ["me"]],
    ["scenario", "fields in a reference", `${STEPS}args:\n          to: \${me.‸`, ["name", "phone", "email"]],
    ["scenario", "a verdict to expect", `${STEPS}expect: ‸`, ["ALLOW", "BLOCK", "ESCALATE", "REFUSED"]],
  ];
  for (const [format, what, marked, expected] of cases) {
    it(`offers ${what}`, () => {
      assert.deepEqual(labels(format, marked), expected);
      assert.deepEqual(labels(format, marked.replaceAll("\n", "\r\n")), expected);
    });
  }

  it("offers tools and reason codes", () => {
    assert.ok(labels("scenario", `${STEPS}call: ‸`).includes("send_sms"));
    assert.ok(labels("scenario", `${STEPS}expect: { reasons: [‸] }`).includes("missing_attestation"));
    assert.ok(labels("gatehouse", "tools:\n  fresh:\nrules:\n  - tools: [‸]").includes("fresh"));
  });

  it("replaces the whole word, and adds a colon only where there is none", () => {
    assert.equal(accept("gatehouse", "ru‸le\nversion: 1", "rules"), "rules: \nversion: 1");
    assert.equal(accept("gatehouse", "ru‸le: []", "rules"), "rules: []");
    assert.equal(accept("gatehouse", 'denials: "e‸r" # a', "error"), 'denials: "error" # a');
    assert.equal(
      accept("gatehouse", "rules: [{ when: args.a‸m > 1 }]", "amount"),
      "rules: [{ when: args.amount > 1 }]",
    );
  });

  it("quotes a name that YAML would misread", () => {
    assert.equal(accept("gatehouse", "tools:\n  ‸", "odd: #name"), 'tools:\n  "odd: #name": ');
  });

  it("quotes a nested path, unless the quotes are there", () => {
    for (const typed of ["ed‸", '"edits[].n‸"'])
      assert.equal(
        accept("gatehouse", `${EDIT}free: [${typed}]`, "edits[].newText"),
        `${EDIT}free: ["edits[].newText"]`,
      );
  });

  it("stays on the cursor's line wherever a file is cut off", () => {
    const text = readFileSync(DEMO_CONFIG, "utf8").slice(0, 900);
    for (let offset = 0; offset <= text.length; offset++) {
      const { start = offset, end = offset } =
        completionsAt("gatehouse", text.slice(0, offset), offset, knowledge) ?? {};
      assert.ok(start <= offset && end === offset && !text.slice(start, end).includes("\n"), `at ${offset}`);
    }
  }).timeout(30_000);
});

describe("hover", () => {
  const about = (format: Format, marked: string) => hoverAt(...at(format, marked))?.about ?? "";

  it("explains keys, words in any case, tools, arguments and reason codes", () => {
    assert.match(about("gatehouse", "tools:\n  a:\n    chan‸nel: sms"), /^Marks the tool as outbound/);
    assert.match(about("gatehouse", "rules: [{ verdict: ‸escalate }]"), /person's approval/);
    assert.match(about("scenario", `${STEPS}call: send‸_sms`), /^Send a text message\.\nArguments: to, body/);
    assert.match(about("gatehouse", 'tools:\n  send_sms:\n    target: "s:{t‸o}"'), /recipient's phone number/);
    assert.match(about("gatehouse", "rules:\n  - when: ar‸gs.to"), /call's arguments/);
    assert.match(about("scenario", `${STEPS}expect: { reasons: [MCP_TOOL‸_NOT_BOUND] }`), /has no binding/);
  });

  it("explains nested paths, and every kind and effect", () => {
    assert.match(
      about("gatehouse", `${EDIT}sensitive: { "edits[].new‸Text": code }`),
      /^What to put there\.\nInside the argument edits/,
    );
    assert.match(about("gatehouse", `${EDIT}free: [dry‸Run]`), /An argument of edit_file/);
    for (const kind of kindSchema.options) assert.ok(about("gatehouse", `${EDIT}sensitive: { a: ‸${kind} }`), kind);
    for (const effect of effectSchema.options)
      assert.ok(about("gatehouse", `${EDIT}sensitive: { a: { effects: [‸${effect}] } }`), effect);
  });

  it("says nothing of an unknown word", () => assert.equal(about("gatehouse", "construc‸tor: 1"), ""));

  it("spells out hidden characters in what a tool says of itself", () => {
    assert.match(about("gatehouse", 'tools:\n  "odd‸: #name":'), /^Turns\\u\{202e\} around/);
  });
});
