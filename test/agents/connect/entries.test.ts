import assert from "node:assert/strict";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describeBefore, ownEntries, withEntries, withoutEntries } from "../../../sandbox/agents/connect/entries.js";
import { FORMATS, eventsOf } from "../../../sandbox/agents/connect/formats.js";
import { AGENTS } from "../../../sandbox/agents/names.js";
import { LAUNCH } from "./support.js";

const gap = fc.constantFrom("", "", " ", "\n", "\n  ", "\r\n\t", "\n\n", " // a, b\n", " /* ] */ ");
const spaced = (part) => fc.tuple(gap, part, gap).map((parts) => parts.join(""));
const listed = (brackets, parts) =>
  fc
    .tuple(fc.shuffledSubarray(parts), gap, fc.boolean())
    .chain(([chosen, end, hasComma]) =>
      fc
        .tuple(...chosen.map(spaced))
        .map((items) => brackets[0] + items.join(",") + (hasComma && items.length > 0 ? "," : "") + end + brackets[1]),
    );
const keyed = (key, value) => spaced(value).map((text) => `"${key}":${text}`);

const hookList = listed("[]", [fc.constant('{"hooks": []}'), fc.constant('{"hooks": [{"command": "make"}]}')]);
const lists = ["PreToolUse", "preToolUse", "AfterTool", "Stop"].map((event) => keyed(event, hookList));
const settings = spaced(
  listed("{}", [
    keyed("hooks", listed("{}", lists)),
    keyed("version", fc.constant("1")),
    keyed("a", fc.constant("[]")),
  ]),
);

describe("Gatehouse's entries in a file of hooks", () => {
  it("go into any layout once, and leave it as it was", () => {
    const property = fc.property(settings, fc.constantFrom(...AGENTS), (text, agent) => {
      const entryFor = (event) =>
        FORMATS[agent].entry({ agent, event, mode: "enforce", isBeforeTool: true, launch: LAUNCH }, false);
      const connected = withEntries(text, agent, entryFor);
      const errors = [];
      parse(connected, errors, { allowTrailingComma: true });
      assert.deepEqual(errors, []);
      assert.equal(ownEntries(connected, agent).length, eventsOf(agent).length);
      assert.equal(withEntries(connected, agent, entryFor), connected);
      assert.equal(withoutEntries(connected, agent, describeBefore(text, agent)), text);
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
