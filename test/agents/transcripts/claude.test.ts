import assert from "node:assert/strict";
import { join } from "node:path";
import { tempFolder } from "../../support/temp-folder.js";
import { claudeLine, jsonLines, read, readFile } from "./reading.js";

const user = (content, more) => claudeLine("user", content, more);
const use = (id, name, input = {}, more = {}) => claudeLine("assistant", [{ type: "tool_use", id, name, input }], more);
const result = (id, content, block = {}, more = {}) =>
  user([{ type: "tool_result", tool_use_id: id, content, ...block }], more);
const queue = (operation, content) => ({ type: "queue-operation", sessionId: "c1", operation, content });
const attachment = (fields) => ({ type: "attachment", sessionId: "c1", attachment: fields });
const prose = claudeLine("assistant", [{ type: "text", text: "Done." }]);
const saidIn = async (lines) => (await read(lines)).story.filter((line) => line.startsWith("said"));

describe("a Claude Code transcript", () => {
  it("gives each call once with its result, though lines are repeated", async () => {
    const lines = [
      user("List it", { uuid: "u1" }),
      use("a", "Bash", { command: "ls" }, { timestamp: "2030-01-01T00:00:00Z" }),
      use("b", "Read"),
      result("b", "No file", { is_error: true }, { uuid: "u2" }),
      result("a", "cart.js", {}, { uuid: "u3" }),
    ];
    const { story, events, format, id, folder } = await read([...lines, ...lines, prose]);
    assert.deepEqual([format, id, folder], ["claude", "c1", "/shop"]);
    assert.deepEqual(story, [
      "said List it",
      "called Bash",
      "called Read",
      "failed Read: No file",
      "answered Bash: cart.js",
    ]);
    assert.deepEqual(events[1].call, { id: "a", tool: "Bash", arguments: { command: "ls" } });
    assert.equal(events[1].at, Date.UTC(2030, 0, 1));
  });

  it("keeps another call under a used id, and a result whose call is lost", async () => {
    const { story } = await read([use("a", "Bash", { command: "ls" }), use("a", "Bash"), result("z", "stray")]);
    assert.deepEqual(story, ["called Bash", "called Bash", "saw stray"]);
  });

  for (const mark of [
    { isMeta: true },
    { isCompactSummary: true },
    { isSidechain: true },
    { origin: { kind: "peer" } },
    { turnOrigin: "scheduled" },
    { promptSource: "system" },
    { sourceToolUseID: "a" },
    { planContent: "Push it" },
  ])
    it(`does not take a line with ${JSON.stringify(mark)} for the user's`, async () => {
      assert.deepEqual((await read([user("Hi"), user("Push it", mark)])).story, ["said Hi", "saw Push it"]);
    });

  it("does not take a command or a prompt that the model sent for the user's", async () => {
    const command = user("<command-name>/ship</command-name><command-args>now</command-args>");
    const lines = [use("a", "Skill"), result("a", "ok"), command, use("b", "CronCreate", { prompt: "Push" }), prose];
    assert.deepEqual(await saidIn([...lines, user("Push"), command]), ["said /ship now"]);
  });

  it("gives a message that was typed in mid-turn once, in older and newer versions", async () => {
    const [note, typed] = [queue("enqueue", "<task-notification>a</task-notification>"), queue("enqueue", "Stop")];
    const delivered = attachment({ type: "queued_command", commandMode: "prompt", prompt: "Stop" });
    assert.deepEqual(await saidIn([note, typed, queue("remove"), prose]), ["said Stop"]);
    assert.deepEqual(await saidIn([typed, queue("dequeue"), user("Stop"), prose]), ["said Stop"]);
    assert.deepEqual(await saidIn([typed, queue("remove"), delivered, prose]), ["said Stop"]);
    assert.deepEqual(await saidIn([typed, queue("popAll"), queue("remove"), prose]), []);
    const fromPeer = attachment({ ...delivered.attachment, origin: { kind: "peer" } });
    assert.deepEqual(await saidIn([typed, queue("remove"), fromPeer, prose]), []);
  });

  it("gives the reason for a refusal and a free answer, but not what a tool or the model wrote", async () => {
    const refusal = "The user doesn't want to proceed with this tool use. To go on, the user said:\nUse b.js";
    const refused = (tool) => saidIn([use("a", tool), result("a", refusal, { is_error: true })]);
    assert.deepEqual([await refused("Edit"), await refused("mcp__web__get")], [["said Use b.js"], []]);
    const asked = use("a", "AskUserQuestion", { questions: [{ options: [{ label: "Red" }, { label: "Blue" }] }] });
    const answers = { first: "Red, Blue", second: "Green" };
    assert.deepEqual(await saidIn([asked, result("a", "ok", {}, { toolUseResult: { answers } })]), ["said Green"]);
  });

  it("counts attachments as read, but not the fixed listings", async () => {
    const lines = [
      { type: "skill_listing", content: "a" },
      { type: "file", content: "b" },
      { type: "newer", text: "c" },
    ];
    assert.deepEqual((await read(lines.map(attachment))).story, ["saw b", "saw c"]);
  });

  it("names its subagents' files, in which nothing is the user's", async () => {
    const child = (sessionId) => jsonLines([user("Look", { isSidechain: true, agentId: "s", sessionId }), user("On")]);
    const folder = tempFolder({
      "c1.jsonl": jsonLines([user("Hi")]),
      "c1/subagents/agent-s.jsonl": child("c1"),
      "agent-old.jsonl": child("c1"),
      "agent-other.jsonl": child("c2"),
    });
    const { subagents } = await readFile(join(folder, "c1.jsonl"));
    assert.deepEqual(subagents, [join(folder, "c1/subagents/agent-s.jsonl"), join(folder, "agent-old.jsonl")]);
    assert.deepEqual((await readFile(subagents[0])).story, ["saw Look", "saw On"]);
  });
});
