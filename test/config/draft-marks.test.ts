import assert from "node:assert/strict";
import { parse } from "yaml";
import { draftBinding } from "../../sandbox/config/draft/draft.js";
import { providedToolOf } from "../../sandbox/config/known-tools.js";

const KEYS = "readsKeys(args)";

describe("what a draft marks as private or public", () => {
  for (const [name, argument, marks] of [
    ["read_text_file", "path", [KEYS, undefined]],
    ["get_secret_value", "name", [true, undefined]],
    ["run_command", "command", [KEYS, "sendsOut(args)"]],
    ["add_issue_comment", "body", [undefined, true]],
    ["send_email", "to", [undefined, true]],
    ["list_directory", "path", [undefined, undefined]],
    ["list_secret_scanning_alerts", "repo", [undefined, undefined]],
    ["get_issue_comments", "id", [undefined, undefined]],
    ["write_file", "path", [undefined, undefined]],
  ] as const)
    it(`is ${JSON.stringify(marks)} for ${name}`, () => {
      const tool = providedToolOf(
        { name, inputSchema: { type: "object", properties: { [argument]: { type: "string" } } } },
        "s",
      );
      const binding = parse(draftBinding(tool))[name];
      assert.deepEqual([binding.private, binding.public], marks);
    });
});
