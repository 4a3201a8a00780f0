import assert from "node:assert/strict";
import { guardWords } from "../../extension/views/guard-words.js";
import { summarizeTools } from "../../sandbox/editor/tool-summaries.js";
import { knowledgeOf } from "../language/knowledge.js";

describe("a binding in the Tools tree", () => {
  it("has each argument's kind and limits, origins other than the default, and what is free", () => {
    const { config } = knowledgeOf(`version: 1
tools:
  run:
    target: a
    sensitive:
      to: [user, records]
      cwd: { kind: path, under: [., /tmp], allow: [user] }
      line: { kind: command, hosts: ["*.example.com"], effects: [read] }
    free: [quiet]`);
    const [{ binding }] = summarizeTools(config, new Map());
    assert.deepEqual(binding.sensitive.map(guardWords), [
      "from user, records",
      "as path · under ./, /tmp · from user",
      "as command · at *.example.com · may read",
    ]);
    assert.deepEqual([binding.free.names, binding.free.at.line], [["quiet"], 9]);
  });
});
