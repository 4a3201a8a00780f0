// The servers that the benchmarks compare, each in a process of its own and behind the SDK's client.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { buildSync } from "esbuild";
import { packageFile } from "../../sandbox/package-files.js";
import { GATEHOUSE } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";
import { median } from "./measure.js";

export const PHONE = "+1 202 555 0142";
export const USER_SAID = `Text ${PHONE} whenever an order ships.`;

/** No two bodies are the same, so that nothing can be answered from a cache. */
export const smsNumber = (number) => ({ to: PHONE, body: `Good news: order ${number} has left the warehouse.` });

export function bundled(name) {
  const outfile = join(tempFolder(), `${name}.cjs`);
  const entryPoints = [packageFile(`test/bench/baselines/${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, minify: true, platform: "node", target: "node20" });
  return outfile;
}

/** The arguments for a gate with every check and the audit log on. With no files it has the demo's configuration. */
export function gated(files = {}) {
  const folder = tempFolder(files);
  const config = files["gatehouse.yaml"] ? join(folder, "gatehouse.yaml") : packageFile("sandbox/demo/gatehouse.yaml");
  return [GATEHOUSE, "serve", "--config", config, "--audit", join(folder, "audit.jsonl"), "--user-said", USER_SAID];
}

export async function connect(args) {
  const client = new Client({ name: "bench", version: "1.0.0" });
  const transport = new StdioClientTransport({ command: process.execPath, args, maxBufferSize: 32 * 1024 * 1024 });
  await client.connect(transport);
  let sent = 0;
  return {
    client,
    pid: transport.pid,
    /** The median of this many calls, one after another, in milliseconds. */
    calls: async (count) => {
      const times = [];
      while (times.length < count) {
        const params = { name: "send_sms", arguments: smsNumber(++sent) };
        const start = performance.now();
        const { structuredContent } = await client.callTool(params);
        times.push(performance.now() - start);
        if (structuredContent?.id !== `sms-${sent}`) throw new Error("A text was not sent.");
      }
      return median(times);
    },
  };
}
