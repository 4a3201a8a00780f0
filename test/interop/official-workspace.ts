// A folder whose gate has the server on the official stateless package behind it, with every tool allowed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterThisTest } from "../mcp/clients.js";
import { workspace } from "../mcp/workspace.js";
import { ROOT } from "../support/checkout.js";
import { CONTENT } from "./fixtures/conformance-content.mjs";

const SERVER = join(ROOT, "test/interop/fixtures/official-server.mjs");
const ROUNDS = "elicitation sampling list_roots request_state tampered_state multiple_inputs multi_round capabilities";
const TOOLS = [
  ...Object.keys(CONTENT),
  ...ROUNDS.split(" ").map((name) => `test_input_required_result_${name}`),
  ..."tool_with_progress logging_tool missing_capability streaming_elicitation trigger_tool_change trigger_prompt_change"
    .split(" ")
    .map((name) => `test_${name}`),
  ..."touch_resource a_list era routed json_schema_2020_12_tool".split(" "),
];

export async function officialWorkspace({ overHttp = false, onlyStateless = false } = {}) {
  const folder = workspace({});
  const args = [SERVER, ...(onlyStateless ? ["--only-stateless"] : [])];
  let official = { command: process.execPath, args };
  if (overHttp) {
    const child = spawn(process.execPath, [...args, "--http"], { cwd: folder.cwd });
    afterThisTest(() => child.kill());
    official = { url: `http://127.0.0.1:${Number(await once(child.stdout, "data"))}/mcp` };
  }
  folder.configure({ servers: { official }, tools: Object.fromEntries(TOOLS.map((name) => [name, { target: name }])) });
  return { ...folder, ran: () => folder.read("official.ran").split("\n").slice(0, -1) };
}
