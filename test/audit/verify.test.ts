import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { LARGE_REFUND, SMALL_REFUND, TEXT } from "../gate/calls.js";
import { gatehouse } from "../support/command.js";
import { linesOf, newLogFile, withLog } from "./logged.js";

const textOf = (lines) => lines.map((line) => `${line}\n`).join("");

function verify(text, ...flags) {
  const file = newLogFile();
  writeFileSync(file, text);
  return gatehouse(["audit", "verify", file, ...flags]);
}

describe("gatehouse audit verify", () => {
  let lines, head;
  before(async () => {
    const file = newLogFile();
    await withLog(file, async ({ call }) => {
      await call("send_sms", TEXT);
      await call("issue_refund", LARGE_REFUND);
      await call("issue_refund", SMALL_REFUND);
    });
    lines = linesOf(file);
    head = JSON.parse(lines.at(-1)).event_hash;
  });

  it("passes a sound log and prints its head, with CRLF and a BOM too", () => {
    for (const text of [textOf(lines), `\ufeff${textOf(lines).replaceAll("\n", "\r\n")}`]) {
      const { status, stdout } = verify(text);
      assert.equal(status, 0);
      assert.ok(stdout.includes(head));
    }
  });

  const third = (change) => () => lines.with(2, change(lines[2]));
  const damages = [
    ["an edited outcome", third((line) => line.replace('"outcome":"deferred"', '"outcome":"allowed"')), 3],
    ["an edited call record", third((line) => line.replace('"amount":900', '"amount":9')), 3],
    [
      "a call record taken off its line",
      third((line) => JSON.stringify({ ...JSON.parse(line), record: undefined })),
      3,
    ],
    ["a line cut short in the middle of the file", third((line) => line.slice(0, 100)), 3],
    ["an edited last line", () => lines.with(4, lines[4].replace('"executed":true', '"executed":false')), 5],
    ["a removed line", () => lines.toSpliced(2, 1), 3],
    ["a removed first line", () => lines.slice(1), 1],
    ["a repeated line", () => lines.toSpliced(2, 0, lines[1]), 3],
    ["two lines that changed places", () => lines.with(1, lines[2]).with(2, lines[1]), 2],
  ] as const;
  for (const [what, damaged, line] of damages) {
    it(`names line ${line} for ${what}`, () => {
      const { status, stdout } = verify(textOf(damaged()));
      assert.equal(status, 1);
      assert.match(stdout, new RegExp(`line ${line}\\b`));
    });
  }

  it("reports a torn last line, and passes the rest", () => {
    const { status, stdout } = verify(textOf(lines) + lines[0].slice(0, 100), "--head", head);
    assert.equal(status, 0);
    assert.match(stdout, /line 6 is torn/);
  });

  it("sees a cut-off tail only against a head that was kept elsewhere", () => {
    const cut = textOf(lines.slice(0, -1));
    assert.deepEqual(
      [verify(cut), verify(cut, "--head", head), verify("", "--head", head)].map(({ status }) => status),
      [0, 1, 1],
    );
  });

  it("calls a missing file and a head that is no hash bad input", () => {
    assert.equal(gatehouse(["audit", "verify", newLogFile()]).status, 2);
    assert.equal(verify(textOf(lines), "--head", "latest").status, 2);
  });
});
