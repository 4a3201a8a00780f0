// What an agent waits for at each call: a hook whose background process runs, against a Node that does nothing.
import { spawnSync } from "node:child_process";
import { HookedProject, POISON } from "../agents/hooked.js";
import { GATEHOUSE } from "../support/command.js";
import { inTurns, millisecondsOf, reportRatio } from "./measure.js";

const shop = new HookedProject();
await shop.say("Sum notes.txt up in summary.txt.");
await shop.read(POISON);
let calls = 0;

function timed(args, event = {}, isDenied = false) {
  const input = JSON.stringify({ session_id: "one", tool_use_id: `timed-${calls}`, ...event });
  return millisecondsOf(() => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: shop.folder,
      env: shop.env,
      input,
      encoding: "utf8",
    });
    if (status !== 0 || stderr.length > 0 || stdout.includes("writes a script") !== isDenied)
      throw new Error(`The hook answered wrongly: ${stdout}${stderr}`);
  });
}

const hook = (event) => [GATEHOUSE, "hook", "claude", event];
const shell = { tool_name: "Bash", tool_input: { command: "npm test 2>&1 | tail -20" } };
const poisoned = { tool_name: "Write", tool_input: { file_path: "startup.sh", content: "x" } };
try {
  const [bare, allowed, result, denied] = await inTurns(41, [
    () => timed(["-e", "0"]),
    () => timed(hook("PreToolUse"), { ...shell, tool_use_id: `timed-${++calls}` }),
    () => timed(hook("PostToolUse"), { ...shell, tool_response: { stdout: `${calls} tests passing\n`.repeat(20) } }),
    () => timed(hook("PreToolUse"), { ...poisoned, tool_use_id: `denied-${calls}` }, true),
  ]);
  reportRatio("A warm hook that allows, against node -e 0", allowed, bare, 1.5);
  reportRatio("A warm hook that takes a result in", result, bare, 1.5);
  reportRatio("A warm hook that denies", denied, bare, 1.5);
} finally {
  await shop.end();
}
