// From starting the process to its first list of tools, with an empty audit log and with a long one.
import { readFileSync, writeFileSync } from "node:fs";
import { AuditLog } from "../../sandbox/audit/log.js";
import { DEFAULT_HISTORY } from "../../sandbox/config/history.js";
import { recordsOf } from "../support/logged-records.js";
import { inTurns, report, reportRatio } from "./measure.js";
import { bundled, connect, gated } from "./servers.js";

const LOGGED_CALLS = 100_000;

async function timeToTools(args) {
  const start = performance.now();
  const { client } = await connect(args);
  const { tools } = await client.listTools();
  const milliseconds = performance.now() - start;
  await client.close();
  if (!tools.some(({ name }) => name === "send_sms")) throw new Error("The server lists no send_sms.");
  return milliseconds;
}

const logged = gated();
const file = logged[logged.indexOf("--audit") + 1];
const { client, calls } = await connect(logged);
await calls(1);
await client.close();
const oneCall = readFileSync(file);
report("An allowed call in the audit log", oneCall.length / 1000, [4, 2], " KB", "the first in a new log");

const [first, last] = recordsOf(oneCall.toString());
const log = await AuditLog.open(file, undefined, DEFAULT_HISTORY);
const checkpoint = `${file}.checkpoint`;
function logCall(id) {
  log.append({ ...first, id });
  log.append({ ...last, id });
}
for (let number = 1; number < LOGGED_CALLS; number++) logCall(`call#${number}`);
// The worst that a kill leaves: a checkpoint that was just about to be renewed.
let stale;
for (let number = 1, renewals = 0; renewals < 2; number++) {
  stale = readFileSync(checkpoint);
  logCall(`later#${number}`);
  if (!stale.equals(readFileSync(checkpoint))) renewals++;
}
log.close();

const bareFile = bundled("bare-server");
const [bare, gate, killed, long] = await inTurns(15, [
  () => timeToTools([bareFile]),
  () => timeToTools(gated()),
  () => (writeFileSync(checkpoint, stale, { flag: "r+" }), timeToTools(logged)),
  () => timeToTools(logged),
]);
reportRatio("Start to first tools/list, against a bare server's", gate, bare, [2, 1.3]);
reportRatio("The same with 100,000 calls in the log", long, bare, [2, 1.3]);
reportRatio("The same after a kill", killed, bare, [2, 1.3]);
