// The official client of each kind of revision, able to answer all that a server may ask.
import * as stateless from "@modelcontextprotocol/client";
import { StdioClientTransport as StatelessStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { TOKEN, afterThisTest, httpGate } from "../mcp/clients.js";
import { GATEHOUSE } from "../support/command.js";

export const EVERY_CAPABILITY = { roots: { listChanged: true }, sampling: {}, elicitation: { form: {}, url: {} } };

/** Where a client finds a gate for this folder. */
export const GATES = {
  stdio: async ({ cwd }) => ({ args: [GATEHOUSE, "serve"], cwd }),
  HTTP: async (folder) => ({ url: (await httpGate(folder)).url }),
};

/** `heard` has each question and notification that it got. */
export async function officialClient(
  revision,
  { url, args, cwd },
  { capabilities = EVERY_CAPABILITY, roots = [] } = {},
) {
  const isStateless = revision === "2026-07-28";
  const info = { name: `test of ${roots[0]?.uri}`, version: "1" };
  const client = isStateless
    ? new stateless.Client(info, { capabilities, versionNegotiation: { mode: { pin: revision } } })
    : new Client(info, { capabilities });
  afterThisTest(() => client.close());

  const heard = [];
  const answers = {
    "roots/list": () => ({ roots }),
    "sampling/createMessage": () => ({ role: "assistant", model: "none", content: { type: "text", text: "Sampled." } }),
    "elicitation/create": ({ mode, requestedSchema }) => {
      const given = Object.entries({ name: "Ada", color: "red", context: "none", ok: true });
      const content = Object.fromEntries(given.filter(([field]) => requestedSchema?.properties[field]));
      return { action: "accept", ...(mode !== "url" && { content }) };
    },
  };
  const answer = async ({ method, params }) => (heard.push({ method, params }), answers[method](params));
  if (!isStateless) client.fallbackRequestHandler = answer;
  else
    for (const method of Object.keys(answers))
      if (capabilities[method.split("/")[0]]) client.setRequestHandler(method, answer);
  client.fallbackNotificationHandler = async ({ method, params }) => void heard.push({ method, params });

  const [Stdio, Http] = isStateless
    ? [StatelessStdio, stateless.StreamableHTTPClientTransport]
    : [StdioClientTransport, StreamableHTTPClientTransport];
  await client.connect(
    url
      ? new Http(new URL(url), { requestInit: { headers: { authorization: `Bearer ${TOKEN}` } } })
      : new Stdio({ command: process.execPath, args, cwd, stderr: "ignore" }),
  );
  const call = (name, given = {}, options = {}) =>
    client.callTool({ name, arguments: given }, ...(isStateless ? [options] : [undefined, options]));
  return Object.assign(client, { heard, call, told: (method) => heard.filter((one) => one.method === method) });
}
