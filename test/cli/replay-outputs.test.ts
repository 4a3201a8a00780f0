import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NOTES_SERVER, notesTools } from "../extension/notes-server.js";
import { GATEHOUSE, gatehouse } from "../support/command.js";
import { eventually } from "../support/eventually.js";
import { tempFolder } from "../support/temp-folder.js";

const scenario = (title, verdict) =>
  `version: 1\ntitle: ${title}\nturns:\n  - steps:\n      - { call: get_my_profile, expect: ${verdict} }\n`;

describe("gatehouse replay --junit", () => {
  it("writes a case for each scenario, with each failure's place, and keeps a title's markup as text", () => {
    const cwd = tempFolder({
      "a.scenario.yaml": scenario('"<b>\\e & \\"c\\""', "ALLOW"),
      "b.scenario.yaml": scenario("B", "BLOCK"),
    });
    assert.equal(gatehouse(["replay", "--junit", "out/junit.xml"], { cwd }).status, 1);
    const xml = readFileSync(join(cwd, "out/junit.xml"), "utf8");
    assert.match(xml, /<testsuite name="gatehouse" tests="2" failures="1"/);
    assert.ok(
      xml.includes('<testcase name="&#60;b&#62;\\u{1b} &#38; &#34;c&#34;" classname="a" file="a.scenario.yaml"/>'),
      xml,
    );
    assert.match(xml, /<failure message="[^"]*expected BLOCK, got ALLOW\.">b\.scenario\.yaml:5:33: /);
  });
});

describe("gatehouse replay --watch", () => {
  it("plays again after each save, outlives a broken file, and finds a new scenario", async () => {
    const cwd = tempFolder({
      "gatehouse.yaml": "version: 1\nextends: demo\n",
      "a.scenario.yaml": scenario("First", "ALLOW"),
    });
    const child = spawn(process.execPath, [GATEHOUSE, "replay", "--watch"], { cwd });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    async function after(file, text, expected) {
      output = "";
      writeFileSync(join(cwd, file), text);
      await eventually(() => assert.match(output, expected));
    }
    try {
      await eventually(() => assert.match(output, /Watching/));
      await after("gatehouse.yaml", "version: 1\nextend: demo\n", /gatehouse\.yaml:2:1: /);
      await after(
        "gatehouse.yaml",
        "version: 1\nextends: demo\nrules: [{ id: no, verdict: BLOCK }]\n",
        /expected ALLOW, got BLOCK/,
      );
      await after("b.scenario.yaml", scenario("Second", "BLOCK"), /1 of 2 scenarios/);
    } finally {
      child.kill();
    }
  });

  it("plays again when a file that a server's source imports has changed", async () => {
    const cwd = tempFolder({
      "server.cjs": 'require("./lib/notes.cjs");',
      "lib/notes.cjs": NOTES_SERVER,
      "lib/tools.json": notesTools({ read_note: "Reads a note." }),
      "gatehouse.yaml": JSON.stringify({
        version: 1,
        servers: { notes: { command: process.execPath, args: ["server.cjs"] } },
        tools: { read_note: { server: "notes", target: "note:{name}", readOnly: true } },
        rules: [{ id: "all", verdict: "ALLOW" }],
      }),
      "a.scenario.yaml": "version: 1\nturns: [{ steps: [{ call: read_note, args: { name: a } }] }]",
    });
    const child = spawn(process.execPath, [GATEHOUSE, "replay", "--watch"], { cwd });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    try {
      await eventually(() => assert.match(output, /notes are open[^]*Watching/));
      writeFileSync(join(cwd, "lib/notes.cjs"), NOTES_SERVER.replace("are open", "have changed"));
      await eventually(() => assert.match(output, /notes have changed[^]*Watching/));
    } finally {
      child.kill();
    }
  });
});

describe("an output flag whose file name was forgotten", () => {
  const files = { "a.scenario.yaml": scenario("A", "ALLOW"), "notes.txt": "mine", "old.html": "<!doctype html>" };

  for (const flag of ["--html", "--junit"]) {
    it(`leaves every input as it is, for ${flag}`, () => {
      const cwd = tempFolder(files);
      for (const word of [
        "a.scenario.yaml",
        "a",
        "poisoned-meeting",
        "gatehouse.yaml",
        "notes.txt",
        ".",
        "notes.txt/x",
      ]) {
        const { status, stderr } = gatehouse(["replay", flag, word], { cwd });
        assert.equal(status, 2, word);
        assert.doesNotMatch(stderr, /\bE[A-Z]{4,}/);
      }
      assert.deepEqual(
        Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "utf8")])),
        files,
      );
      assert.equal(gatehouse(["replay", flag, "old.html"], { cwd }).status, 0);
    });
  }
});
