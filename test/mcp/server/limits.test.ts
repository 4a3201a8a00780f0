import assert from "node:assert/strict";
import { CAPPED_HEAP } from "../../support/command.js";
import { TRANSPORTS, textOf } from "../clients.js";
import { tool, workspace } from "../workspace.js";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const callWith = (params) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo",${params}}}`;
const withText = (json) => callWith(`"arguments":{"text":${json}}`);

for (const [transport, connect] of Object.entries(TRANSPORTS)) {
  describe(`input past a limit, over ${transport}`, () => {
    it("is refused with the limit named, and the connection lives on", async () => {
      const folder = workspace(
        { own: { tools: [tool("echo")] } },
        { tools: { echo: { target: "own", sensitive: { text: ["user"] } } } },
      );
      const client = await connect(folder, ["--audit", "calls.jsonl"], { env: CAPPED_HEAP });
      for (const [text, id, limit] of [
        [withText(`"${"x".repeat(9 * 2 ** 20)}"`), null, /limit of 8388608 bytes/],
        [withText(`"${"word ".repeat(2 ** 20)}"`), 1, /limit of 1048576 bytes/],
        [withText(nested(33)), 1, /limit of 32/],
        [withText(nested(200_000)), 1, /limit of 32/],
        [withText(`[${"0,".repeat(100_000)}0]`), 1, /limit of 100000 entries/],
        [`[${Array(101).fill(withText('"a"')).join()}]`, null, /1 to 100 messages/],
        [callWith(`"_meta":{"trace":${nested(200_000)}}`), 1, /limit of 256/],
        [
          `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"a:b","a":${nested(200_000)}}}`,
          1,
          /limit of 256/,
        ],
      ]) {
        const answer = client.answerTo(id);
        client.send(text);
        assert.match((await answer).error.message, limit);
      }
      assert.deepEqual(folder.heard("own"), []);
      assert.equal(textOf(await client.call("echo")), "{}");
    });
  });
}
