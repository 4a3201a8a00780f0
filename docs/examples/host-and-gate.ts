// The interceptor and the gate in your own process, with the demo's bindings and a tool of your own.
import { DEMO_CONFIG, Gate, HostKey, Interceptor, type Tool, loadConfig, outcomeOf } from "mcp-gatehouse";
import * as z from "zod";

const sendSms: Tool = {
  server: "my-sms",
  definition: { name: "send_sms", inputSchema: { type: "object" } },
  argumentsSchema: z.object({ to: z.string(), body: z.string() }),
  invoke: () => ({ result: { content: [{ type: "text", text: "Sent." }] } }),
};

const config = loadConfig(DEMO_CONFIG);
const key = new HostKey();
const host = new Interceptor({ key, policy: () => config });
const gate = new Gate({ key, policy: () => config, tool: (name) => (name === "send_sms" ? sendSms : undefined) });

host.beginTurn("Tell +1 202 555 0117 that I am late.");
for (const to of ["+12025550117", "+12025550199"]) {
  const args = { to, body: "Running late" };
  const stamped = host.stamp("send_sms", args);
  const record = await gate.call({ params: { name: "send_sms", arguments: args, _meta: stamped.meta } });
  stamped.settle(outcomeOf(record));
  console.log(to, record.verdict);
}
