// A gate after 100,000 calls: what a call costs then, and the most memory that it has held.
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder } from "../support/temp-folder.js";
import { inTurns, report, reportRatio } from "./measure.js";
import { peakMegabytes } from "./memory.js";
import { USER_SAID, connect, gated, smsNumber } from "./servers.js";

const old = await connect(gated());
await old.calls(100_000);
report("Most memory through 100,000 calls, gatehouse serve", peakMegabytes(old.pid), 200, " MB", "resident");

// Each round has a gate of its own that is at 1,000 calls.
async function young() {
  const { calls, client } = await connect(gated());
  await calls(1000);
  return calls(300).finally(() => client.close());
}
const warm = await connect(gated());
await warm.calls(5000);
const [atHundredThousand, atThousand, warmedUp] = await inTurns(7, [
  () => old.calls(300),
  young,
  () => warm.calls(300),
]);
await Promise.all([old, warm].map(({ client }) => client.close()));

reportRatio("A call at 100,000 calls, against one at 1,000", atHundredThousand, atThousand, [1.2, 1]);
console.log(
  `     Against one at 5,000, by when V8 has optimized the code: ${(atHundredThousand / warmedUp).toFixed(2)}×`,
);

// Last, since a gate that stands idle meanwhile would be timed cold.
const sandbox = await startSandbox(tempFolder());
await sandbox.request("hear", { userSaid: USER_SAID, clientId: null });
let sent = 0;
sandbox.events.on("calls", ({ entries }) => (sent += entries.filter(({ row }) => row.executed).length));
for (let number = 1; number <= 100_000; number++)
  await sandbox.request("callTool", { tool: "send_sms", arguments: smsNumber(number) });
if (sent !== 100_000) throw new Error(`Only ${sent} texts were sent.`);
report("The same, for the extension's sandbox", peakMegabytes(sandbox.child.pid), 200, " MB", "resident");
sandbox.close();
