import assert from "node:assert/strict";
import { join } from "node:path";
import { findConfig, findScenarios } from "../../sandbox/config/locate.js";
import { packageFile } from "../../sandbox/package-files.js";
import { play } from "../../sandbox/replay/play.js";
import { openConfig } from "../../sandbox/runtime/open-config.js";
import { loadScenario } from "../../sandbox/scenario/scenario.js";
import { readText } from "../../sandbox/yaml/read-text.js";
import { tempFolder } from "../support/temp-folder.js";

const [CONFIG, SCENARIO] = ["gatehouse.yaml", "first.scenario.yaml"].map((name) =>
  readText(packageFile(`sandbox/demo/starter/${name}`)),
);

/** What the starter files give once they are saved in this way. */
async function outcome({ edit = (text) => text, folder = ".", ending = "yaml" }) {
  const root = tempFolder({
    [`${folder}/gatehouse.${ending}`]: edit(CONFIG),
    [`${folder}/first.scenario.${ending}`]: edit(SCENARIO),
  });
  const scenario = loadScenario(findScenarios(root)[0]);
  assert.equal(scenario.configFile, join(root, folder, `gatehouse.${ending}`));
  const { config, problems } = await openConfig(findConfig(join(root, folder)));
  const { calls, failures } = await play(scenario, config);
  return {
    problems,
    failures,
    calls: calls.map(({ verdict, intentHash, originTags, steps }) => [
      verdict,
      intentHash,
      originTags,
      steps.map(({ at }) => at?.line),
    ]),
  };
}

const WAYS = {
  "CRLF line ends": { edit: (text) => text.replaceAll("\n", "\r\n") },
  "CR line ends": { edit: (text) => text.replaceAll("\n", "\r") },
  "a byte-order mark": { edit: (text) => `\uFEFF${text}` },
  "no last line end": { edit: (text) => text.trimEnd() },
  "accents and spaces in the path": { folder: "Mes données/été 2026" },
  "accents in the text": {
    edit: (text) => text.replace("Robin Example", "Zoë Exämple").replace("this long", "très long"),
  },
  "the ending .yml": { ending: "yml" },
  "verdicts in lower case": { edit: (text) => text.replace(/ALLOW|BLOCK|ESCALATE/g, (word) => word.toLowerCase()) },
  anchors: {
    edit: (text) => text.replace("name: records", "name: &ours records").replace("phone: records", "phone: *ours"),
  },
};

describe("files as people save them", () => {
  for (const [way, saved] of Object.entries(WAYS))
    it(`with ${way} give the same verdicts, hashes and lines`, async () =>
      assert.deepEqual(await outcome(saved), await outcome({})));

  it("from a web page or a chat get a message that names the cause", async () => {
    await assert.rejects(
      outcome({ edit: (text) => text.replace("extends: ", "extends:\u00A0") }),
      /:5:1: .*no-break space/,
    );
    await assert.rejects(outcome({ edit: (text) => "```yaml\n" + text + "```\n" }), /:1:1: This is a Markdown fence/);
  });

  it("with an unquoted phone number get a message that names the cause", async () => {
    await assert.rejects(
      outcome({ edit: (text) => text.replace('"+1 202 555 0111"', "+12025550111") }),
      /first\.scenario\.yaml:14:18: YAML reads \+12025550111 as the number 12025550111\. If it is a phone number or an id, put it in quotes/,
    );
  });
});
