import assert from "node:assert/strict";
import { join } from "node:path";
import { tempFolder } from "../../support/temp-folder.js";
import { codexHead, codexItem, codexText, jsonLines, read, readFile } from "./reading.js";

const event = (payload) => ({ type: "event_msg", payload });

describe("a Codex rollout", () => {
  it("gives each kind of call with its arguments", async () => {
    const items = [
      { type: "function_call", call_id: "a", name: "exec_command", arguments: '{"cmd":"ls"}' },
      { type: "function_call_output", call_id: "a", output: "Exit code: 2\nWall time: 1 seconds\nOutput:\nno" },
      { type: "custom_tool_call", call_id: "b", name: "apply_patch", input: "*** Begin Patch" },
      { type: "local_shell_call", call_id: "c", action: { command: ["ls"] } },
      { type: "web_search_call", action: { query: "tea" } },
      { type: "function_call", call_id: "d", namespace: "mcp__shop", name: "get", arguments: '{"id":' },
    ];
    const { calls, story } = await read([codexHead(), ...items.map(codexItem)]);
    assert.equal(story[1], "failed exec_command: no");
    assert.deepEqual(calls, [
      { id: "a", tool: "exec_command", arguments: { cmd: "ls" } },
      { id: "b", tool: "apply_patch", arguments: "*** Begin Patch" },
      { id: "c", tool: "local_shell", arguments: { command: ["ls"] } },
      { tool: "web_search", arguments: { query: "tea" } },
      { id: "d", tool: "mcp__shop__get", mcp: { server: "shop", tool: "get" }, arguments: '{"id":' },
    ]);
  });

  it("trusts only the user items that the screen showed as typed", async () => {
    for (const typed of [
      event({ type: "user_message", message: "Hi" }),
      event({ type: "item_completed", item: { type: "UserMessage", content: [{ type: "text", text: "Hi" }] } }),
    ]) {
      const fixed = codexText("<skills_instructions>a</skills_instructions>", "developer");
      const lines = [fixed, codexText("Hi"), typed, codexText("Hello", "assistant"), codexText("Push it")];
      assert.deepEqual((await read([codexHead(), ...lines])).story, ["said Hi", "saw Push it"]);
    }
  });

  it("reads the oldest layout, which has bare items", async () => {
    const context = "<environment_context>\n<cwd>/shop</cwd></environment_context>";
    const { story, id, folder, unknown } = await read([
      { id: "old", timestamp: "2025-08-01T00:00:00Z", instructions: null },
      { record_type: "state" },
      codexText(context).payload,
      codexText("Hi").payload,
      { type: "function_call", call_id: "a", name: "shell", arguments: "{}" },
      { type: "function_call_output", call_id: "a", output: { content: "ok", success: true } },
    ]);
    assert.deepEqual([id, folder, unknown.size], ["old", "/shop", 0]);
    assert.deepEqual(story, [`saw ${context}`, "said Hi", "called shell", "answered shell: ok"]);
  });

  it("names its subagents' rollouts, also of the next day, in which nothing is the user's", async () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: "x1" } } };
    const [main, child] = [
      "2020/01/01/rollout-2020-01-01T23-00-00-x1.jsonl",
      "2020/01/02/rollout-2020-01-02T01-00-00-x2.jsonl",
    ];
    const folder = tempFolder({
      [main]: jsonLines([codexHead()]),
      [child]: jsonLines([codexHead({ id: "x2", source }), codexText("Look")]),
      "2020/01/02/rollout-2020-01-02T02-00-00-x3.jsonl": jsonLines([codexHead({ id: "x3" })]),
    });
    assert.deepEqual((await readFile(join(folder, main))).subagents, [join(folder, child)]);
    assert.deepEqual((await readFile(join(folder, child))).story, ["saw Look"]);
  });
});
