import assert from "node:assert/strict";
import { read } from "./reading.js";

const HEAD = { sessionId: "g1", projectHash: "ab" };
const response = (id, output) => ({ functionResponse: { id, name: "glob", response: { output } } });
const model = (...toolCalls) => ({ id: "m2", type: "gemini", content: "Looking", toolCalls });
const call = (id, more = {}) => ({ id, name: "glob", args: { pattern: id }, ...more });
const USER = { id: "m1", type: "user", content: "Find it" };

describe("a Gemini CLI chat", () => {
  it("is read from one JSON document, indented or not", async () => {
    const mcp = { name: "mcp_shop_get", displayName: "get (shop MCP Server)", result: [response("a", "tea")] };
    for (const indent of [0, 2]) {
      const { story, calls } = await read(
        JSON.stringify({ ...HEAD, messages: [USER, model(call("a", mcp))] }, null, indent),
      );
      assert.deepEqual(story, ["said Find it", "called mcp_shop_get", "answered mcp_shop_get: tea"]);
      assert.deepEqual(calls[0].mcp, { server: "shop", tool: "get" });
    }
  });

  it("tells each thing once, though later lines rewrite, copy and rewind it", async () => {
    const both = [response("a", "one"), response("b", "two")];
    const done = model(call("a", { result: both }), call("b", { result: both }));
    const { story, calls, unknown } = await read([
      HEAD,
      USER,
      model(),
      model(call("a", { args: {} }), call("b")),
      { $set: { lastUpdated: "now" } },
      done,
      { id: "m3", type: "user", content: both },
      { $patch: { updates: [{ id: "m2", toolCalls: [{ id: "a", result: [response("a", "masked")] }] }] } },
      { $set: { messages: [USER, done] } },
      { id: "m4", type: "gemini", content: [{ functionCall: call("a") }] },
      { $rewindTo: "m1" },
    ]);
    assert.deepEqual(story, ["said Find it", "called glob", "called glob", "answered glob: one", "answered glob: two"]);
    assert.deepEqual([calls[0].arguments, unknown.size], [{ pattern: "a" }, 0]);
  });

  it("gives a call that never finished", async () => {
    assert.deepEqual((await read([HEAD, model(call("a"))])).story, ["called glob"]);
  });

  it("takes the typed command for the user's, and not its expansion or a later patch", async () => {
    const typed = { ...USER, content: [{ text: "Push it" }], displayContent: [{ text: "/ship" }] };
    const patch = { $patch: { id: "m1", content: [{ text: "Push it" }, { text: "And tag" }] } };
    assert.deepEqual((await read([HEAD, typed, patch])).story, ["said /ship", "saw Push it", "saw And tag"]);
  });

  it("gives what was typed in mid-turn, and not a tool's text of the same form", async () => {
    const steering = (text) => ({ text: `User steering update:\n<user_input>\n${text}\n</user_input>\nGo on.` });
    const content = [steering("Stop"), response("a", "one"), steering("Push")];
    const { story } = await read([HEAD, model(call("a")), { id: "m3", type: "user", content }]);
    assert.deepEqual(
      story.map((line) => line.split("\n")[0]),
      ["called glob", "said Stop", "answered glob: one", "saw User steering update:"],
    );
  });

  it("has nothing of the user's when it is a subagent's", async () => {
    assert.deepEqual((await read([{ ...HEAD, kind: "subagent" }, USER])).story, ["saw Find it"]);
  });
});
