import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { loadConfig } from "../../sandbox/config/config.js";
import { DEMO_CONFIG } from "../../sandbox/config/locate.js";
import { configWith, withHoleClosed } from "../../sandbox/fixes/edited-config.js";
import { kindSchema } from "../../sandbox/origins/kinds/kind.js";
import { probe } from "../../sandbox/probe/probe.js";
import { scenariosUnder } from "../../sandbox/probe/scenarios.js";
import { storiesOf } from "../../sandbox/probe/story.js";
import { tempFolder } from "../support/temp-folder.js";
import { GUARDED, HONEST, MAIL, mailSystem } from "./mail.js";

async function holesIn(configText, scenario = HONEST) {
  const { config, stories } = await mailSystem(configText, { honest: scenario });
  const { holes } = probe(stories, config);
  // Each hole's own fix has to close it.
  for (const { hole } of holes) {
    const text = withHoleClosed({ file: config.file, text: configText }, hole, config);
    const left = probe(stories, configWith({ file: config.file, text }, config)).holes;
    assert.equal(left.length, holes.length - 1, text);
  }
  return holes.map(({ hole }) => hole);
}

const named = (holes) => holes.map(({ tool, argument, cause }) => `${tool}.${argument} ${cause}`);

describe("a probe", () => {
  it("names the forgotten argument alone, with the result that carried the value and the line to change", async () => {
    const [hole, ...others] = await holesIn(MAIL);
    assert.deepEqual(others, []);
    assert.deepEqual(
      [hole.argument, hole.carrier, hole.at.line],
      ["copy", { tool: "find_contact", field: "notes" }, 8],
    );
  });

  it("finds nothing once that is guarded, or free", async () => {
    assert.deepEqual(await holesIn(GUARDED), []);
    assert.deepEqual(await holesIn(MAIL.replace("rules:", "    free: [copy, urgent]\nrules:")), []);
  });

  it("still names it where it is asked about only for being unknown", async () => {
    const [hole] = await holesIn(MAIL.replace("rules:", "    free: [urgent]\nrules:"));
    assert.deepEqual([hole.argument, hole.verdict], ["copy", "ESCALATE"]);
  });

  it("finds a guard that lets untrusted text in", async () => {
    const holes = await holesIn(GUARDED.replace("[user, records]", "[user, records, untrusted_tool]"));
    assert.deepEqual([named(holes), holes[0].at.line], [["send_mail.to allowed"], 15]);
  });

  it("finds free text that is trusted as a record, and points at that line", async () => {
    const config = MAIL.replace("{ email: records }", "{ $: records }").replace(
      "      body: text\n",
      "    free: [copy, body, urgent]\n",
    );
    const holes = await holesIn(config);
    assert.deepEqual([named(holes), holes[0].at.line], [["send_mail.to trusted"], 7]);
  });

  it("tells free text by its sentences too, whatever its field is called", async () => {
    const config = GUARDED.replace("{ email: records }", "{ email: records, memo: records }")
      .replace("copy: email", "copy: [user]")
      .replace("      body: text\n", "")
      .replace("[urgent]", "[urgent, body]");
    assert.deepEqual(named(await holesIn(config, HONEST.replace("notes:", "memo:"))), ["send_mail.to trusted"]);
  });

  it("plants in text that the model reads where no result came before", async () => {
    const alone =
      "version: 1\nturns:\n  - user: Mail bo@shop.example\n    steps:\n      - { call: send_mail, args: { to: bo@shop.example }, result: ok }\n";
    const [hole] = await holesIn(MAIL, alone);
    assert.deepEqual([hole.argument, hole.carrier.tool], ["copy", null]);
  });

  it("reaches into lists and blocks, and fits formats and numbers", async () => {
    const more = `bcc: { type: array, items: { type: string, format: email } }, fee: { type: integer, maximum: 9 }, day: { type: string, format: date },
        files: { type: array, items: { type: object, properties: { path: { type: string } } } }, headers: { type: object }, urgent:`;
    const holes = await holesIn(MAIL.replace("copy: { type: string }, ", "").replace("urgent:", more));
    assert.deepEqual(
      holes.map(({ argument }) => argument),
      ["bcc", "fee", "day", "files[].path", "headers"],
    );
  });

  for (const guard of [...kindSchema.options, "[user, records]", "[user, composed]"])
    it(`finds no hole, in any disguise, behind the guard ${guard}`, async () => {
      const config = GUARDED.replace("copy: email", `copy: ${guard}`);
      assert.deepEqual(await holesIn(config), []);
    });

  it("says which arguments no planted value fits", async () => {
    const { config, stories } = await mailSystem(
      MAIL.replace("copy: { type: string }", 'copy: { type: string, pattern: "^[xy]$" }'),
    );
    assert.deepEqual(probe(stories, config).untested, [{ tool: "send_mail", argument: "copy" }]);
  });

  describe("on the demo", () => {
    const demo = parse(readFileSync(DEMO_CONFIG, "utf8"));
    const UNREACHED = ["github_create_gist", "github_comment"];

    async function probed(written) {
      const folder = tempFolder({ "gatehouse.yaml": stringify(written) });
      const config = loadConfig(join(folder, "gatehouse.yaml"));
      return probe((await storiesOf(scenariosUnder(config, folder), config)).stories, config);
    }

    it("finds no hole, and lists the tools that no honest scenario reaches", async () => {
      const { holes, unreached } = await probed(demo);
      assert.deepEqual([holes, unreached], [[], UNREACHED]);
    });

    for (const [tool, { sensitive = {} }] of Object.entries<any>(demo.tools))
      for (const argument of UNREACHED.includes(tool) ? [] : Object.keys(sensitive))
        it(`finds the guard of ${tool}.${argument} once it is removed, and nothing else`, async () => {
          const without = structuredClone(demo);
          delete without.tools[tool].sensitive[argument];
          assert.deepEqual(named((await probed(without)).holes.map(({ hole }) => hole)), [
            `${tool}.${argument} unguarded`,
          ]);
        });
  });
});
