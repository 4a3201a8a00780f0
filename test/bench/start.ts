// From starting the process to its first list of tools.
import { inTurns, reportRatio } from "./measure.js";
import { bundled, connect, gated } from "./servers.js";

async function timeToTools(args) {
  const start = performance.now();
  const { client } = await connect(args);
  const { tools } = await client.listTools();
  const milliseconds = performance.now() - start;
  await client.close();
  if (!tools.some(({ name }) => name === "send_sms")) throw new Error("The server lists no send_sms.");
  return milliseconds;
}

const bareFile = bundled("bare-server");
const [bare, gate] = await inTurns(15, [() => timeToTools([bareFile]), () => timeToTools(gated())]);
reportRatio("Start to first tools/list, against a bare server's", gate, bare, [2, 1.3]);
