import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { runInNewContext } from "node:vm";
import { inlineScript, inlineStyles, reportPage } from "../../sandbox/workshop/report-page.ts";
import { ROOT } from "../support/checkout.ts";
import { SERVER_SECRET, WITH_SERVER, exportedPage } from "./exported.ts";

const dataOf = (html: string): string => /id="report">(.*?)<\/script>/s.exec(html)[1];

describe("what the workshop's exported page holds", () => {
  it("has no whole MAC or key, and no path of this machine, for any built-in scenario", () => {
    const file = exportedPage([]);
    const html = readFileSync(file, "utf8");
    const macs = [];
    const keyLike = [];
    JSON.parse(dataOf(html), (key, value) => {
      if (key === "mac") macs.push(value);
      if (typeof value === "string" && /[\da-f]{64}|^[\w+/-]{43}=?$/.test(value) && !/hash|digest/i.test(key))
        keyLike.push(`${key}: ${value.replace(/sha256:[\da-f]{64}/g, "")}`);
      return value;
    });
    assert.ok(macs.length > 0);
    for (const mac of macs) assert.match(mac, /^.{0,8}(?:\.{3})?$/);
    assert.deepEqual(
      keyLike.filter((text) => /[\w+/-]{43}/.test(text)),
      [],
    );
    for (const folder of [ROOT, dirname(file)]) assert.ok(!html.includes(JSON.stringify(folder).slice(1, -1)));
  });

  it("has one gate for a real tool, and neither its server's secret nor its folder", () => {
    const file = exportedPage([], WITH_SERVER);
    const html = readFileSync(file, "utf8");
    const [{ gates }] = JSON.parse(dataOf(html)).lessons;
    assert.deepEqual(
      gates.map(({ mode, steps }) => [mode, steps[0].record.executed]),
      [["enforce", true]],
    );
    for (const text of [SERVER_SECRET, dirname(file), process.execPath])
      assert.ok(!html.includes(JSON.stringify(text).slice(1, -1)), text);
  });

  it("says why a scenario is left out of the table without naming its folder", () => {
    const whys = [
      "Cannot read /home/a b/tools.ts: gone.",
      String.raw`No module 'C:\Users\a\tools.ts'.`,
      "Bad repo a/b.",
    ];
    const page = reportPage({
      lessons: [],
      checkTable: { rows: [], leftOut: whys.map((why) => ({ name: "x", why })) },
    });
    assert.deepEqual(
      JSON.parse(dataOf(page)).checkTable.leftOut.map(({ why }) => why),
      ["Cannot read tools.ts: gone.", "No module 'tools.ts'.", "Bad repo a/b."],
    );
  });

  it("has a script and styles that cannot end their elements early", () => {
    const text = "<!-- <script> </ScRiPt>";
    const script = inlineScript(JSON.stringify(text));
    assert.doesNotMatch(script, /<!--|<\/script/i);
    assert.equal(runInNewContext(script), text);
    assert.equal(inlineStyles('a{content:"</STYLE>"}'), String.raw`a{content:"\3c /STYLE>"}`);
  });
});
