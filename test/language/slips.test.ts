import assert from "node:assert/strict";
import { join } from "node:path";
import { checkConfig, checkScenario } from "../../sandbox/language/check.js";
import { replacementFix } from "../../sandbox/language/fixes.js";
import { openConfig } from "../../sandbox/runtime/open-config.js";
import { applyEdit } from "../../sandbox/yaml/add-entries.js";
import { readText } from "../../sandbox/yaml/read-text.js";
import { configOf } from "../runtime/module-samples.js";
import { tempFolder } from "../support/temp-folder.js";
import { CONFIG_FILE, providedTool, reading } from "./knowledge.js";

const DEMO = "version: 1\nextends: demo\n";
const rule = (when, tools = "[send_sms]") =>
  `${DEMO}rules:\n  - id: a\n    tools: ${tools}\n    when: ${when}\n    verdict: BLOCK\n`;
const sms = (more, host = "") =>
  `${DEMO}${host}tools:\n  send_sms: { target: "sms:{to}", sensitive: { to: [user] }, ${more} }\n`;
const steps = (...all) =>
  `version: 1\nconfig: demo\nturns:\n  - steps:\n${all.map((one) => `      - ${one}\n`).join("")}`;
const send = (more = "", to = "a") => `{ call: send_sms, args: { to: "${to}", body: b }, ${more} }`;
const ME = "{ call: get_my_profile, as: me }";
const moduleOf = (keys, top = "") => `import { z } from "zod";
// é😀 tool: "greet", target: "none"
${top}
export const tools = [{
  binding: {
    argumentsSchema: z.object({ name: z.string() }),
    ${keys},
    tool: "greet",
  },
  invoke: () => "Hello",
}];`;

const SCENARIO_FILE = join(CONFIG_FILE, "..", "a.scenario.yaml");
const inConfig = (text, provided) => checkConfig(CONFIG_FILE, { read: reading(text), provided: () => provided });
const inScenario = (text, provided) =>
  checkScenario(SCENARIO_FILE, {
    read: (file) => (file === SCENARIO_FILE ? text : readText(file)),
    provided: () => provided,
  });
async function inModule(text) {
  const folder = tempFolder({ "gatehouse.yaml": configOf("tools.ts"), "tools.ts": text });
  return (await openConfig(join(folder, "gatehouse.yaml")).catch((error) => error)).problems;
}
const told = (problems) => problems.map(({ severity, message }) => `${severity}: ${message}`).join("\n");

/** «wrong|right» in the text is all that may be marked, and what its fix has to make of it. */
function mends(what, find, marked) {
  it(`marks ${what}, and mends only that`, async () => {
    const [wrong, right] = ["$1", "$2"].map((side) => marked.replace(/«(.*?)\|(.*?)»/, side));
    const problems = await find(wrong);
    assert.equal(problems.length, 1, told(problems));
    const { edit } = replacementFix(problems[0], wrong)!;
    assert.equal(edit.offset, marked.indexOf("«"));
    assert.equal(applyEdit(wrong, edit), right);
    assert.equal(told(await find(right)), "");
  });
}

describe("a slip in a configuration", () => {
  const cases = {
    "an argument whose name is in a text too": rule(`'"bdy" != "" && args.«bdy|body».contains("keep this bdy")'`),
    "an argument in brackets": rule(`args["«bdy|body»"] == ""`),
    "an argument in escaped quotes": rule(`"args[\\"«bdy|body»\\"] == 'bdy'"`),
    "a tool that is compared": rule('tool == "«send_smss|send_sms»"'),
    "a tool in a list": rule(`tool in ["list_sms", '«sendSms|send_sms»']`),
    "an origin that is compared": rule('origins.to != "«usr|user»"'),
    "an origin on the left": rule(`'"«record|records»" == origins.to'`),
    "an action": rule('action == "«send_sm|send_sms»"'),
    "a fact of the actor": rule('actor.«typ|type» == "a"'),
    "an origin in public": sms(`public: "origins.to == '«usr|user»'"`),
    "a lone tool where a list belongs": rule("true", "«send_sms|[send_sms]»"),
    "tools with no brackets": rule("true", "«send_sms, list_sms|[send_sms, list_sms]»"),
    "a placeholder": `${DEMO}tools:\n  send_sms: { target: "too:{«too|to»?}" }`,
    "a binding's channel": sms("channel: «smss|sms»"),
    "a binding's channel beside the host's right one": sms("channel: «smss|sms»", "host: { channels: [sms] }\n"),
    "the host's channel beside a binding's right one": sms("channel: sms", "host: { channels: [«smss|sms»] }\n"),
  };
  for (const [what, marked] of Object.entries(cases)) mends(what, inConfig, marked);

  it("puts a name that CEL takes only in brackets there", () => {
    const text = `version: 1\ntools: { get: { target: a } }\nrules: [{ id: a, verdict: ALLOW, when: args.per_page == 1 }]`;
    const [problem] = inConfig(text, [providedTool("get", "per-page")]);
    assert.equal(JSON.parse(problem.replacement), 'args["per-page"] == 1');
  });

  it("is the origin of an argument that is not sensitive", () => {
    assert.match(
      told(inConfig(rule('origins.notes == "user"', "[update_customer]"))),
      /^warning: .*"notes" is not one/,
    );
  });

  it("is not an agent's tool, a missing origin, or a channel that is refused on purpose", () => {
    assert.equal(told(inConfig(rule('tool in ["Bash", "mcp__a__b"] || origins.to == "none"'))), "");
    const mms = `${DEMO}tools:\n  send_picture: { target: "mms:{to}", channel: mms, sensitive: { to: [user] } }`;
    assert.equal(told(inConfig(mms)), "");
  });
});

describe("a slip in a scenario", () => {
  const effects = (effect) => `${steps(send())}expect: { effects: [${effect}] }`;
  const cases = {
    "an expected origin": steps(send("expect: { origins: { «too|to»: none } }")),
    "an effect's tool": effects("{ tool: «send_smss|send_sms» }"),
    "an effect's argument": effects("{ tool: send_sms, arguments: { «bdy|body»: b } }"),
    "a field of a mock's result": steps(ME, send("", "fone ${me.«fone|phone»}")),
    "a field inside a list": steps(
      '{ call: get_customer, args: { customerId: "42" }, as: it }',
      send("", "${ it.orders[0].«totl|total» }"),
    ),
    "a field of a given result": steps("{ call: list_sms, as: it, result: { mine: a } }", send("", "${it.«min|mine»}")),
    "a step in a reference": steps(ME, send("", "${me.name} ${«mee|me».phone}")),
    "a step to retry": steps(ME, send("retry: «mee|me»")),
    "a tool to redefine": steps("redefine: { tool: «list_smss|list_sms» }"),
    "a misspelt argument, which is also missing": steps("{ call: send_sms, args: { to: a, «bdy|body»: b } }"),
  };
  for (const [what, marked] of Object.entries(cases)) mends(what, inScenario, marked);

  it("is an error where an expectation would hold whatever the gate did", () => {
    assert.match(told(inScenario(steps(send("expect: { origins: { too: none } }")))), /^error: /);
  });

  it("is the origin of an argument that is not sensitive", () => {
    const step = "{ call: read_notes, args: { doc: a }, expect: { origins: { doc: none } } }";
    assert.match(told(inScenario(steps(step))), /^warning: .*"doc" is not one\. read_notes has none\.$/);
  });

  it("is a missing argument, unless the step expects to be refused", () => {
    assert.equal(
      told(inScenario(steps("call: send_sms"))),
      'warning: send_sms needs "to" and "body", so the call is refused.',
    );
    assert.equal(told(inScenario(steps("{ call: send_sms, expect: REFUSED }"))), "");
  });

  it("is a field that a server's output schema lacks, and no field where there is no schema", () => {
    const text = steps(ME, send("", "${me.fone}"));
    const own = providedTool("get_my_profile");
    assert.equal(told(inScenario(text, [own])), "");
    const outputSchema = { type: "object", properties: { phone: {} } };
    assert.match(told(inScenario(text, [{ ...own, outputSchema }])), /Did you mean "phone"\?$/);
  });
});

describe("a slip in a module's binding", () => {
  const cases = {
    "a key": moduleOf('«targt|target»: "a"'),
    "a key that is shorthand": moduleOf('target: "a", «sensitiv|sensitive: sensitiv»', "const sensitiv = {};"),
    "an origin": moduleOf(`target: "a", sensitive: { name: ["records", «'usr'|"user"»] } as const`),
    "a lone origin": moduleOf('target: "a", sensitive: { name: «"user"|["user"]» }'),
    "a sensitive name in a constant": moduleOf('target: "a", sensitive', 'const sensitive = { «nam|name»: ["user"] };'),
    "a placeholder": moduleOf('target: "nam:{«nam|name»}"'),
    "an argument in a condition": moduleOf(`target: "a", public: "args.«nam|name» == 'nam'"`),
  };
  for (const [what, marked] of Object.entries(cases)) mends(what, inModule, marked);

  it("is worded as in YAML, on its own line", async () => {
    const [{ line, message }] = await inModule(moduleOf('target: "a", readOnly: "yes"'));
    assert.deepEqual([line, message], [7, '"readOnly" has to be true or false.']);
  });

  it("has no fix where code works the value out", async () => {
    const [{ line, message, replacement }] = await inModule(moduleOf('target: "a:" + "{nam}"'));
    assert.deepEqual([line, replacement], [7, undefined]);
    assert.match(message, /no argument "nam"/);
  });
});
