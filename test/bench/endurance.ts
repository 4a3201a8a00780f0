// A gate after 100,000 calls: what a call costs then, and the most memory that it has held.
import { inTurns, report, reportRatio } from "./measure.js";
import { peakMegabytes } from "./memory.js";
import { connect, gated } from "./servers.js";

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
reportRatio("The same against one at 5,000, by when the code is compiled", atHundredThousand, warmedUp, [1.2, 1]);
