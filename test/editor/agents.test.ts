import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HookedProject, POISON } from "../agents/hooked.js";
import { claudeTranscript } from "../extension/claude-transcript.js";
import { eventually } from "../support/eventually.js";
import { currentRecordsIn } from "../support/logged-records.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

describe("the editor's sandbox and an agent's calls", () => {
  const project = new HookedProject();
  const storage = tempFolder();
  const opened = { file: "", rows: [], review: undefined };
  let sandbox;

  function review(text: string, cancelled?: AbortSignal) {
    return sandbox.request("review", { file: join(tempFolder({ "chat.jsonl": text }), "chat.jsonl") }, cancelled);
  }

  async function replayedVerdicts(records): Promise<string[]> {
    const file = join(project.folder, "saved.scenario.yaml");
    const { text } = await sandbox.request("saveTurn", { records, file });
    assert.doesNotMatch(text, /only the audit log|cannot be opened/);
    writeFileSync(file, text);
    const [{ passed, calls }] = JSON.parse((await project.run(["replay", file, "--json"])).stdout).scenarios;
    assert.ok(passed);
    return calls.map(({ verdict }) => verdict);
  }

  before(async () => {
    await project.say("What do the notes say?");
    await project.read(POISON);
    await project.write("startup.sh");
    const listen = (events) => {
      events.on("log", ({ source, file }) => source === "opened" && Object.assign(opened, { file, rows: [] }));
      events.on("calls", ({ source, entries }) => source === "opened" && opened.rows.push(...entries));
      events.on("health", ({ health }) => (opened.review = health.review));
    };
    sandbox = await startSandbox(project.folder, listen, storage, { env: project.env, cwd: project.folder });
  });

  after(async () => {
    sandbox?.close();
    await project.end();
  });

  it("saves a live turn as a scenario that replays alike", async () => {
    assert.deepEqual(await replayedVerdicts(project.records), ["ALLOW", "ESCALATE"]);
  });

  it("does not send an agent's call again", async () => {
    await assert.rejects(sandbox.request("resend", { records: project.records, arguments: {} }), /only the agent/);
  });

  it("suggests fixes for an agent's held call, as edits to a configuration that is yet to be made", async () => {
    const { records } = project;
    const { fixes, obstacle } = await sandbox.request("suggestFixes", { records, callId: records.at(-1).id });
    const [{ file, before }] = fixes;
    assert.deepEqual([file, before, obstacle], [join(project.folder, "gatehouse.yaml"), "version: 1\n", null]);
  });

  it("takes an answer once, though the background process had ended", async () => {
    await project.kill();
    const { id: callId, conversation } = project.records.at(-1);
    const approve = () => sandbox.request("act", { callId, conversation, action: "approve" });
    assert.deepEqual(await approve(), { refusal: null });
    assert.match((await approve()).refusal, /answered elsewhere/);
    assert.equal((await project.write("startup.sh")).reason, "");
  });

  it("reviews a transcript outside the project and its history, and saves a turn of it", async () => {
    const before = readdirSync(project.folder);
    const { callToShow } = await review(claudeTranscript(project.folder, "a", "Tidy up", [{ type: "hologram" }]));
    assert.equal(callToShow, opened.rows[1].row.id);
    const { state, allowed, asked, unknown } = opened.review;
    assert.deepEqual([state, allowed, asked, unknown], ["done", 2, 1, [["hologram", 1]]]);
    assert.deepEqual(readdirSync(project.folder), before);
    assert.equal(readFileSync(join(storage, "audit.jsonl"), "utf8"), "");

    const records = currentRecordsIn(opened.file);
    assert.deepEqual(await replayedVerdicts(records), ["ALLOW", "ESCALATE", "ALLOW"]);
  });

  it("keeps a review when the next file is no transcript, and deletes it once it is closed", async () => {
    await assert.rejects(review("Dear diary\n"), /chat\.jsonl/);
    assert.ok(existsSync(opened.file));
    await sandbox.request("follow", { file: null });
    await eventually(() => assert.deepEqual(readdirSync(join(storage, "reviews")), []));
  });

  it("stops a long review when asked, and keeps the calls so far", async () => {
    const turns = Array.from({ length: 3000 }, (_, turn) =>
      claudeTranscript(project.folder, "long", `Step ${turn}`).replaceAll(/"(u\d|[abc])"/g, `"$1-${turn}"`),
    );
    const person = new AbortController();
    const reviewed = review(turns.join(""), person.signal);
    await once(sandbox.events, "calls");
    person.abort();
    await reviewed;
    assert.equal(opened.review.state, "stopped");
    assert.ok(opened.rows.length > 0 && opened.rows.length < 9000);
  });

  it("says which of an agent's verdicts a new configuration changes, and no others", async () => {
    const changesUnder = async (rules: object[]) => {
      const changed = join(project.folder, "gatehouse.yaml");
      writeFiles(project.folder, { "gatehouse.yaml": JSON.stringify({ version: 1, rules }) });
      const [[{ judged, changes }]] = await Promise.all([
        once(sandbox.events, "verdictChanges"),
        sandbox.request("reload", { changed }),
      ]);
      assert.equal(judged, 3);
      return changes.map(({ tool, was, now }) => `${tool}: ${was} to ${now}`);
    };
    assert.deepEqual(await changesUnder([]), []);
    assert.deepEqual(await changesUnder([{ id: "no-reading", tools: ["Read"], verdict: "BLOCK" }]), [
      "Read: ALLOW to BLOCK",
    ]);
  });
});
