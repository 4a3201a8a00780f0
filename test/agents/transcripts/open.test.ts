import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { openTranscript } from "../../../sandbox/agents/transcripts/open.js";
import { tempFolder } from "../../support/temp-folder.js";
import { claudeLine, codexHead, jsonLines, read } from "./reading.js";

const HELLO = jsonLines([claudeLine("user", "Hi")]);

describe("opening a transcript", () => {
  it("reads past a BOM and CRLF, in lines and in a document", async () => {
    const document = JSON.stringify({ sessionId: "g", messages: [{ type: "user", content: "Hi" }] }, null, 2);
    for (const text of [HELLO, document])
      assert.deepEqual((await read(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).story, ["said Hi"]);
  });

  it("keeps a long line whole, with characters of many bytes", async () => {
    const text = "茶\u2028".repeat(60_000) + "!";
    assert.deepEqual((await read([claudeLine("user", text)])).story, [`said ${text}`]);
  });

  it("counts and names the lines that it cannot use, and goes on", async () => {
    const odd = jsonLines([{ type: "novel" }, { type: "novel" }, { type: "\u001b[2J" }, [1]]);
    const { story, unknown } = await read(`oops\n\n${odd}${HELLO}{"type":"assis`);
    assert.deepEqual(story, ["said Hi"]);
    assert.deepEqual(Object.fromEntries(unknown), {
      "an unreadable line": 2,
      novel: 2,
      "\\u{1b}[2J": 1,
      "a torn last line": 1,
    });
  });

  it("goes on past fields of the wrong type, in every format", async () => {
    const heads = [
      claudeLine("user", ""),
      codexHead(),
      { type: "session.start", data: {} },
      { sessionId: "g", projectHash: "a" },
    ];
    const types = "user assistant attachment response_item event_msg user.message tool.execution_complete gemini";
    const lines = [null, 1, "a", [null], {}].flatMap((odd) =>
      types.split(" ").map((type) => ({ type, message: { content: odd }, payload: odd, data: odd, toolCalls: odd })),
    );
    for (const head of heads) assert.deepEqual((await read([head, ...lines])).calls, []);
  });

  it("says what is wrong with a file that is none", async () => {
    for (const text of ["", "# Notes\n", '{\n  "name": "shop"\n}', '{"type":"log","sessionId":"a"}\n'])
      await assert.rejects(read(text), /chat\.txt: It is not a transcript of Claude Code/);
    await assert.rejects(read('{"sessionId":"g","messages":[{"ty'), /cut short/);
    await assert.rejects(openTranscript(tempFolder()), /This is not a file/);
    await assert.rejects(openTranscript(join(tempFolder(), "gone")), /There is no such file/);
  });

  it("refuses a document over the limit", async () => {
    const file = join(tempFolder({ big: '{"responderUsername":"Bot","requests":[' }), "big");
    truncateSync(file, 65 * 1024 * 1024);
    await assert.rejects(openTranscript(file), /at most 64 MB/);
  });
});
