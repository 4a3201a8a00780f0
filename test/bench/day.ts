// A coding agent's day: reads of 100 KB, and a guarded write after every ten.
import { join } from "node:path";
import { tempFolder, writeFiles } from "../support/temp-folder.js";
import { inTurns, report, reportRatio } from "./measure.js";
import { peakMegabytes } from "./memory.js";
import { realSource } from "./real-source.js";
import { bundled, connect, gated } from "./servers.js";

const READS = 1000;
const pieces = realSource(READS);
const folder = tempFolder(Object.fromEntries(pieces.map((piece, number) => [`src/part-${number}.ts`, piece])));
const server = bundled("file-server");

// The write is guarded as `import` drafts it.
const config = JSON.stringify({
  version: 1,
  servers: { files: { command: process.execPath, args: [server] } },
  tools: {
    read_file: { target: "file:{path}", readOnly: true },
    write_file: { target: "file:{path}", sensitive: { path: "path", content: "code" } },
  },
  rules: [{ id: "all", verdict: "ALLOW" }],
});

let written = 0;
async function agentAt(args) {
  const { client, pid } = await connect(args);
  let read = 0;
  async function timed(name, given) {
    const start = performance.now();
    await client.callTool({ name, arguments: given });
    return performance.now() - start;
  }
  // A denial throws. No two writes are the same, so that nothing can be answered from a cache.
  const write = () =>
    timed("write_file", {
      path: join(folder, `src/review-${++written}.md`),
      content: `# Review ${written}\n\n${`The parser keeps ${written} tokens in a list, and should return an error when that is empty.\n`.repeat(10)}`,
    });
  async function tenReadsAndAWrite() {
    let total = 0;
    for (let count = 0; count < 10; count++)
      total += await timed("read_file", { path: join(folder, `src/part-${read++}.ts`) });
    return total + (await write());
  }
  return { client, pid, write, tenReadsAndAWrite, total: 0 };
}

const gate = () => gated({ "gatehouse.yaml": config });
const sides = await Promise.all([[server], [bundled("proxy"), server], gate()].map(agentAt));
// Sums, and not medians, since a result that is slow now and then holds the agent up too.
for (let round = 0; round < READS / 10; round++) for (const side of sides) side.total += await side.tenReadsAndAWrite();
const [direct, proxy, late] = sides;
reportRatio(
  "100 KB reads with a guarded write after every ten, against direct",
  late.total / READS,
  direct.total / READS,
  [6, 2.5],
);
console.log(`     An SDK proxy that checks nothing: ${(proxy.total / direct.total).toFixed(2)}×`);
report("Most memory through 1,000 such reads", peakMegabytes(late.pid), [500, 200], " MB", "resident");

const early = await agentAt(gate());
for (let round = 0; round < READS / 100; round++) await early.tenReadsAndAWrite();
// The later one has had a hundred writes to warm up on.
for (let count = 0; count < READS / 10; count++) await early.write();
const [after10, after100] = await inTurns(101, [early.write, late.write]);
reportRatio("A guarded write after 100 MB of results, against after 10 MB", after100, after10, [3, 1.2]);

const table = await agentAt(gate());
const rows = "7,north,open,12.50\n".repeat(530_000);
writeFiles(folder, { "rows.csv": rows });
await table.client.callTool({ name: "read_file", arguments: { path: join(folder, "rows.csv") } });
await table.client.callTool({
  name: "write_file",
  arguments: { path: join(folder, "some-rows.csv"), content: rows.slice(0, 160_000) },
});
report("Most memory for 10 MB of repeating CSV", peakMegabytes(table.pid), [500, 200], " MB", "resident");
await Promise.all([...sides, early, table].map(({ client }) => client.close()));
