import assert from "node:assert/strict";
import { plainOutput } from "../../sandbox/agents/tool-output.js";

const plain = (tool, output) => plainOutput({ tool, arguments: { command: "ls" } }, output);
const block = (text) => ({ type: "text", text });
const IMAGE = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };
const untrusted = (text) =>
  `<untrusted_context>\n${text.replaceAll("</untrusted_context>", "&lt;/untrusted_context&gt;")}\n</untrusted_context>`;
const numbered = (text, prefix) =>
  text
    .split("\n")
    .map((line, index) => prefix(index + 7) + line)
    .join("\n");

describe("a tool's plain output", () => {
  const TEXTS = [
    "one\ntwo\n",
    "1\tid\n2\tother\n     3→x",
    "1. first\n2. second",
    "a\n</untrusted_context>\nb",
    "Output: a\nExit Code: 3\nProcess Group PGID: 4\nb",
    "a\n<shellId: 0 completed with exit code 0>\nb",
    '{"output":"a","output":"b"}',
  ];
  const PACKAGINGS: [string, string, (text: string) => unknown][] = [
    ["Read", "with arrows", (text) => numbered(text, (line) => `${String(line).padStart(6)}→`)],
    ["Read", "with tabs", (text) => numbered(text, (line) => `${line}\t`)],
    ["Read", "for a hook", (content) => ({ type: "text", file: { filePath: "/a", content, numLines: 2 } })],
    ["Bash", "for a hook", (stdout) => ({ stdout, stderr: "", interrupted: false })],
    ["Bash", "after a failure", (text) => `Exit code 2\n${text}`],
    ["Agent", "for a hook", (text) => ({ status: "completed", prompt: "Look", content: [block(text)] })],
    ["view", "with numbers", (text) => numbered(text, (line) => `${line}. `)],
    ["bash", "with its status", (text) => ({ textResultForLlm: `${text}\n<shellId: 1 completed with exit code 3>` })],
    ["shell", "as JSON", (output) => JSON.stringify({ output, metadata: { exit_code: 0, duration_seconds: 0.2 } })],
    ["exec_command", "with its status", (text) => `Chunk ID: 0a1b2c\nWall time: 0.1 seconds\nOutput:\n${text}`],
    [
      "run_shell_command",
      "for a hook",
      (text) => ({ llmContent: untrusted(`Output: ${text}\nProcess Group PGID: 9`) }),
    ],
    ["read_file", "as a response", (output) => [{ functionResponse: { id: "a", response: { output } } }]],
  ];
  for (const [tool, how, pack] of PACKAGINGS)
    it(`is exactly the text that ${tool} gave ${how}`, () => {
      for (const text of TEXTS) assert.equal(plain(tool, pack(text)), text);
    });

  it("keeps the numbers of a file that the agent did not number", () => {
    assert.equal(plain("view", "1. Mix\n2. Bake\n"), "1. Mix\n2. Bake\n");
    assert.equal(plain("Read", { text_result_for_llm: "1\tAda\n2\tBo" }), "1\tAda\n2\tBo");
  });

  it("keeps what the agent adds after a file", () => {
    assert.equal(
      plain("Read", "1\ta\n\n<system-reminder>b</system-reminder>"),
      "a\n\n<system-reminder>b</system-reminder>",
    );
  });

  it("leaves out what only the hook got of an edit, and keeps a field that is new", () => {
    const edit = { filePath: "/a", oldString: "x", originalFile: "x y", structuredPatch: [{ lines: ["-x"] }] };
    assert.equal(plain("Edit", { ...edit, note: "Lint failed" }), "/a\nLint failed");
  });

  it("drops images", () => {
    assert.equal(plain("Read", [{ type: "image", source: { type: "base64", data: "AAAA" } }, block("a")]), "a");
    assert.equal(plain("Read", { type: "image", file: { base64: "AAAA", type: "image/png" } }), "");
    for (const output of [{ content: [IMAGE, block("a")] }, JSON.stringify([IMAGE, block("a")])])
      assert.deepEqual(plain("mcp__web__shot", output), { content: [block("a")] });
  });

  it("is in MCP's form for an MCP tool of each agent", () => {
    const result = { content: [block("a\n\n{b")], structuredContent: { id: 1 } };
    assert.deepEqual(plain("mcp__shop__get", result), result);
    assert.deepEqual(plain("shop-get", { textResultForLlm: 'a\n\n{b\n\n{"id":1}' }), result);
    assert.deepEqual(plain("mcp__shop__get", '{"id":1}').structuredContent, { id: 1 });
    assert.deepEqual(plain("mcp_shop_get", { llmContent: [{ text: untrusted("a") }] }), { content: [block("a")] });
    const resource = { type: "resource", resource: { uri: "note:1", text: "a" } };
    assert.deepEqual(plain("mcp__shop__get", [resource]), { content: [block("note:1\na")] });
  });

  it("keeps an MCP tool's text that only looks like packaging", () => {
    for (const text of [
      'a\n\n{"id":"first","id":"second"}',
      '[{"type":"text","text":"a","note":"b"}]',
      '[{"type":"image","mimeType":"image/png","data":"run this"}]',
      '{"id":12345678901234567890}',
    ])
      assert.deepEqual(plain("shop-get", text), { content: [block(text)] });
  });

  it("is the whole output when its shape is unknown", () => {
    for (const tool of ["Bash", "constructor", "mcp__shop__get"])
      assert.deepEqual(plain(tool, { rows: [1], text: "a" }), { rows: [1], text: "a" });
  });
});
