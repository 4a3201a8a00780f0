import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

describe("gatehouse init", () => {
  it("writes files that check and replay, and whose comment's experiment works", () => {
    const cwd = tempFolder();
    assert.equal(gatehouse(["init"], { cwd }).status, 0);
    assert.match(gatehouse(["check"], { cwd }).stdout, /Checked 2 files: 0 errors, 0 warnings/);
    assert.match(
      gatehouse(["replay"], { cwd }).stdout,
      /ALLOW +send_sms[^]*BLOCK +send_sms[^]*All is as the scenario expects/,
    );

    const config = join(cwd, "gatehouse.yaml");
    writeFileSync(config, readFileSync(config, "utf8").replace("name: records", "notes: records"));
    assert.match(gatehouse(["replay"], { cwd }).stdout, /expected BLOCK, got ALLOW/);
  });

  it("overwrites nothing, and gives a scenario that plays beside somebody else's configuration", () => {
    const cwd = tempFolder({ "gatehouse.yml": "version: 1\n" });
    gatehouse(["init"], { cwd });
    assert.deepEqual(readdirSync(cwd), ["first.scenario.yaml", "gatehouse.yml"]);
    assert.equal(readFileSync(join(cwd, "gatehouse.yml"), "utf8"), "version: 1\n");
    assert.equal(gatehouse(["replay"], { cwd }).status, 0);

    writeFileSync(join(cwd, "first.scenario.yaml"), "mine");
    assert.match(gatehouse(["init"], { cwd }).stdout, /Left first\.scenario\.yaml as it is/);
    assert.equal(readFileSync(join(cwd, "first.scenario.yaml"), "utf8"), "mine");
  });

  it("writes to the file that --config names", () => {
    const cwd = tempFolder();
    gatehouse(["init", "--config", "my gate/dev.gatehouse.yaml"], { cwd });
    const [{ passed, calls }] = JSON.parse(gatehouse(["replay", "--json", "my gate"], { cwd }).stdout).scenarios;
    assert.deepEqual([passed, calls[0].conversation.config], [true, join(cwd, "my gate/dev.gatehouse.yaml")]);
  });
});
