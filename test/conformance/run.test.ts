import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { checkFile, checkFolder } from "../../conformance/run.js";
import { packageFile } from "../../sandbox/package-files.js";
import { tempFolder } from "../support/temp-folder.js";
import { SAMPLE_FILES, audit, intent, mcp } from "./samples.js";

const fails = async (bytes) => (await checkFile(bytes)).some(({ problems }) => problems.length > 0);

/** The places from `start` to `end` where a changed byte fails nothing. */
async function unnoticedChanges(text, start = 0, end = Buffer.byteLength(text)) {
  assert.equal(await fails(Buffer.from(text)), false);
  const unnoticed = [];
  for (let at = start; at < end; at++) {
    const bytes = Buffer.from(text);
    bytes[at] ^= 1;
    if (!(await fails(bytes))) unnoticed.push(bytes.toString("utf8", Math.max(0, at - 20), at + 1));
  }
  return unnoticed;
}

describe("checking vectors", () => {
  for (const [name, vector] of Object.entries({
    "an intent with mutations": intent,
    "an audit record": audit,
    "the MCP vector": mcp,
  })) {
    it(`notices a change to any one byte of ${name}`, async () => {
      assert.deepEqual(await unnoticedChanges(JSON.stringify(vector)), []);
    });
  }

  for (const name of ["bindings", "attestations", "origin-proofs", "denials"]) {
    it(`notices a change to the format or to any expected byte of a case in ${name}.json`, async () => {
      const file = JSON.parse(readFileSync(packageFile(`conformance/vectors/${name}.json`), "utf8"));
      const text = JSON.stringify({ ...file, cases: file.cases.slice(0, 1) });
      assert.deepEqual(await unnoticedChanges(text, 0, text.indexOf('"description"')), []);
      assert.deepEqual(await unnoticedChanges(text, text.indexOf('"expected"')), []);
    });
  }

  it("fails a vector that is not UTF-8", async () => {
    const text = JSON.stringify({ description: "ÿ", ...intent });
    assert.equal(await fails(Buffer.from(text)), false);
    assert.equal(await fails(Buffer.from(text, "latin1")), true);
  });

  it("fails an RFC 8785 pair that lacks a half, is not JSON, or has one byte more", async () => {
    const { counts, failures } = await checkFolder(
      tempFolder({
        "input/good.json": "[ 1.0 ]",
        "output/good.json": "[1]",
        "input/no-output.json": "1",
        "output/no-input.json": "1",
        "input/broken.json": "[1",
        "output/broken.json": "[1]",
        "input/longer.json": "[1]",
        "output/longer.json": "[1]\n",
      }),
    );
    assert.deepEqual(counts, [{ kind: "RFC 8785 pairs", passed: 1, total: 5 }]);
    assert.equal(failures.find(({ name }) => name === "longer").problems[0].byte, 3);
  });

  it("skips JSON that is no vector, even when it is broken", async () => {
    const others = {
      "package.json": '{"name":"x","binding":{}}',
      "tsconfig.json": "{ // note\n}",
      "list.json": "[null]",
    };
    assert.deepEqual(
      await checkFolder(tempFolder({ ...SAMPLE_FILES, ...others })),
      await checkFolder(tempFolder(SAMPLE_FILES)),
    );
  });
});
