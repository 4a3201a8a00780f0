// What one allowed call costs: over stdio, in process, and under a large configuration.
import * as z from "zod";
import { McpGuard, createLocalAuthority } from "../../dist/index.js";
import { inTurns, median, reportRatio } from "./measure.js";
import { bundled, connect, gated, smsNumber } from "./servers.js";

const [WARM_UP, ROUNDS, CALLS] = [3000, 21, 300];

function guardedCalls() {
  const names = { tool: "send_sms", action: "send_sms", system: "sms", operation: "send" };
  const argumentsSchema = z.object({ to: z.string(), body: z.string() });
  const guard = new McpGuard({
    tools: [
      { binding: { ...names, target: "sms:{to}", consequential: ["to"], argumentsSchema }, invoke: () => "sent" },
    ],
    ...createLocalAuthority({ decide: () => "ALLOW" }),
    tenantId: "bench",
    actor: { id: "bench", type: "AI_AGENT" },
  });
  let sent = 0;
  return async (count) => {
    const times = [];
    while (times.length < count) {
      const start = performance.now();
      const { executed } = await guard.guard({ tool: "send_sms", arguments: smsNumber(++sent) });
      times.push(performance.now() - start);
      if (!executed) throw new Error("The guard refused a text.");
    }
    return median(times);
  };
}

/** Each tool has a rule, and every `nth` rule covers the tool that is called too. */
function largeConfig(nth) {
  const names = Array.from({ length: 1000 }, (_, number) => `tool_${number}`);
  const tools = Object.fromEntries(
    names.map((name) => [name, { target: `${name}:{id}`, sensitive: { id: ["user"] } }]),
  );
  const rules = names.map((name, number) => ({
    id: `rule-${number}`,
    tools: number % nth === 0 ? [name, "send_*"] : [name],
    when: `has(args.body) && size(args.body) > ${500 + number}`,
    verdict: "BLOCK",
  }));
  return JSON.stringify({ version: 1, extends: "demo", tools, rules }, null, 1);
}

const bareFile = bundled("bare-server");
const servers = await Promise.all(
  [
    [bareFile],
    [bundled("proxy"), bareFile],
    gated(),
    ...[100, 1].map((nth) => gated({ "gatehouse.yaml": largeConfig(nth) })),
  ].map(connect),
);
const callers = [...servers.map(({ calls }) => calls), guardedCalls()];
for (const calls of callers) await calls(WARM_UP);
const [bare, proxy, gate, large, worst, guard] = await inTurns(
  ROUNDS,
  callers.map((calls) => () => calls(CALLS)),
);
await Promise.all(servers.map(({ client }) => client.close()));

reportRatio("An allowed send_sms over stdio, against a bare server's", gate, bare, [2.5, 1.5]);
console.log(`     An SDK proxy that checks nothing: ${(proxy / bare).toFixed(2)}× (${proxy.toPrecision(3)} ms)`);
reportRatio("McpGuard.guard() in process, against that bare round trip", guard, bare, [1, 0.3]);
reportRatio("A call with 1,000 tools and 1,000 rules, against the demo", large, gate, [2, 1.2]);
console.log(`     If all 1,000 rules cover the tool that is called: ${(worst / gate).toFixed(2)}×`);
