import assert from "node:assert/strict";
import { read } from "./reading.js";

const chat = (...requests) => read(JSON.stringify({ responderUsername: "Bot", requests }, null, 2));
const shown = (toolCallId, toolId, more = {}) => ({ kind: "toolInvocationSerialized", toolCallId, toolId, ...more });

describe("a chat exported from VS Code", () => {
  it("gives each call once, with the model's arguments and the text that it read", async () => {
    const toolCalls = [
      { id: "a__vscode-1", name: "read_file", arguments: '{"filePath":"/shop/a"}' },
      { id: "b__vscode-2", name: "mcp_my_shop_get_item", arguments: "{}" },
    ];
    const node = { children: [{ text: "one" }, { children: [{ text: "two", lineBreakBefore: true }] }] };
    const metadata = {
      renderedUserMessage: [{ text: "<attachments>notes</attachments>\n<userRequest>\nHi\n</userRequest>" }],
      toolCallRounds: [{ toolCalls }],
      toolCallResults: {
        "a__vscode-1": { content: [{ value: { node } }] },
        "b__vscode-2": { content: [{ value: "tea" }] },
      },
    };
    for (const [first, second] of [
      ["a", "b"],
      ["other", "ids"],
    ]) {
      const source = { type: "mcp", label: "My Shop" };
      const response = [shown(first, "copilot_readFile"), shown(second, "mcp_my_shop_get_item", { source })];
      const { story, calls } = await chat({ message: { text: "Hi" }, response, result: { metadata } });
      assert.deepEqual(story, [
        "saw <attachments>notes</attachments>",
        "said Hi",
        "called read_file",
        "called mcp_my_shop_get_item",
        "answered read_file: one\ntwo",
        "answered mcp_my_shop_get_item: tea",
      ]);
      assert.deepEqual(
        [calls[0].arguments, calls[1].mcp],
        [{ filePath: "/shop/a" }, { server: "My Shop", tool: "get_item" }],
      );
    }
  });

  it("takes the calls of a cancelled request from the display", async () => {
    const response = [
      shown("a", "copilot_readFile", { invocationMessage: { uris: { link: { path: "/shop/a" } } } }),
      shown("b", "run_in_terminal", { toolSpecificData: { commandLine: { original: "ls" } } }),
    ];
    assert.deepEqual((await chat({ message: { text: "Hi" }, response })).calls, [
      { id: "a", tool: "read_file", arguments: { filePath: "/shop/a" } },
      { id: "b", tool: "run_in_terminal", arguments: { command: "ls" } },
    ]);
  });

  it("does not take a request that the editor sent for the user's", async () => {
    assert.deepEqual((await chat({ message: { text: "It ended" }, isSystemInitiated: true })).story, ["saw It ended"]);
  });
});
