import assert from "node:assert/strict";
import { read } from "./reading.js";

const line = (type, data, more = {}) => ({ type, data, ...more });
const START = line("session.start", { sessionId: "p1", context: { cwd: "/shop" } });

describe("Copilot CLI's events", () => {
  it("give each requested call once and in order, whether or not it started", async () => {
    const toolRequests = ["bash", "shop-get", "view"].map((name) => ({ toolCallId: name, name, arguments: '{"n":1}' }));
    const { story, calls, id, folder } = await read([
      START,
      line("assistant.message", { content: "On it", toolRequests }),
      line("tool.execution_start", { toolCallId: "shop-get", mcpServerName: "shop", mcpToolName: "get" }),
      line("tool.execution_complete", { toolCallId: "shop-get", success: true, result: { content: "tea" } }),
      line("tool.execution_complete", { toolCallId: "bash", success: false, error: { message: "Denied" } }),
    ]);
    assert.deepEqual([id, folder], ["p1", "/shop"]);
    assert.deepEqual(story, [
      "called bash",
      "called shop-get",
      "answered shop-get: tea",
      "failed bash: Denied",
      "called view",
    ]);
    assert.deepEqual([calls[1].mcp, calls[1].arguments], [{ server: "shop", tool: "get" }, { n: 1 }]);
  });

  it("tell what a person typed from what was added to it or sent by an agent", async () => {
    const { story } = await read([
      START,
      line("system.message", { content: "You are an agent." }),
      line("user.message", { content: "a", transformedContent: "Today\n\na" }),
      line("user.message", { content: "b" }, { agentId: "s" }),
      line("user.message", { content: "c", source: "skill-ship" }),
      line("tool.user_requested", { toolCallId: "u", arguments: { command: "ls" } }),
      line("tool.execution_complete", { toolCallId: "u", result: { content: "d" } }),
      line("session.compaction_complete", { summaryContent: "e" }),
    ]);
    assert.deepEqual(story, ["said a", "saw Today", "saw b", "saw c", "said ls", "saw d", "saw e"]);
  });
});
