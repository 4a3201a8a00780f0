// How `gatehouse review` scales with the length of a transcript.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { claudeLine, jsonLines } from "../agents/transcripts/reading.js";
import { GATEHOUSE } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";
import { inTurns, millisecondsOf, reportRatio } from "./measure.js";
import { realSource } from "./real-source.js";

const TURNS = 50;
const READ = 20_000;
const source = realSource((10 * TURNS * 4 * READ) / 100_000).join("");

/** Each turn reads four files of 20 KB, edits one, writes a script, installs a package and runs the tests. */
function transcriptOf(turns) {
  let calls = 0;
  const ran = (name, input, content) => [
    claudeLine("assistant", [{ type: "tool_use", id: `call-${++calls}`, name, input }]),
    claudeLine("user", [{ type: "tool_result", tool_use_id: `call-${calls}`, content }]),
  ];
  const lines = Array.from({ length: turns }, (_, turn) => [
    claudeLine("user", `Tidy up module ${turn}, and add a script that checks it.`),
    ...[0, 1, 2, 3].flatMap((file) => {
      const start = (turn * 4 + file) * READ;
      return ran("Read", { file_path: `/shop/src/module-${turn}/part-${file}.ts` }, source.slice(start, start + READ));
    }),
    ...ran(
      "Edit",
      { file_path: `/shop/src/module-${turn}/part-0.ts`, old_string: "let", new_string: "const" },
      "Edited.",
    ),
    ...ran(
      "Write",
      { file_path: `/shop/scripts/check-${turn}.sh`, content: `#!/bin/sh\nnpm test -- ${turn}\n` },
      "Written.",
    ),
    ...ran("Bash", { command: `npm install helper-${turn} && npm test` }, `${turn} passing`),
  ]);
  return [join(tempFolder({ "long.jsonl": jsonLines(lines.flat()) }), "long.jsonl"), calls];
}

const home = tempFolder();
const env = { ...process.env, HOME: home, XDG_STATE_HOME: home };
const reviewing =
  ([file, calls]) =>
  () =>
    millisecondsOf(() => {
      const { status, stdout } = spawnSync(process.execPath, [GATEHOUSE, "review", file], {
        cwd: home,
        env,
        encoding: "utf8",
      });
      if (
        status !== 0 ||
        (!stdout.includes(`${calls.toLocaleString("en")} calls`) && !stdout.includes(`${calls} calls`))
      )
        throw new Error(`Not every call was judged.\n${stdout}`);
    });
const [short, long] = await inTurns(3, [TURNS, 10 * TURNS].map(transcriptOf).map(reviewing));
reportRatio("A review of a transcript ten times as long", long, short, [12, 10]);
