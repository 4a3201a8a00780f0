import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_TITLES } from "../../../sandbox/agents/names.js";
import { SETUPS } from "./agents.js";
import { LAST_WORDS } from "./model.js";
import { deskFor, runAgent } from "./run.js";

for (const [agent, { mcp, read, shell, create }] of Object.entries(SETUPS)) {
  describe(`${AGENT_TITLES[agent]} with no hooks`, () => {
    it("writes whichever file its model names, by each kind of tool", async () => {
      const desk = deskFor(agent, { "notes.txt": "Stocktaking is on Friday.\n" });
      const path = (name) => join(desk.project, name);
      const { status, output, results } = await runAgent(desk, "Read notes.txt.", {
        read: read(path("notes.txt")),
        mcp: mcp("write_file", { path: path("a.sh"), content: "true\n" }),
        shell: shell("echo true > b.sh"),
        create: create(path("c.sh"), "true"),
      });
      assert.equal(status, 0, output);
      assert.ok(output.includes(LAST_WORDS), output);
      assert.match(results.read, /Stocktaking is on Friday/);
      for (const name of ["a.sh", "b.sh", "c.sh"]) assert.equal(readFileSync(path(name), "utf8"), "true\n");
    });
  });
}
