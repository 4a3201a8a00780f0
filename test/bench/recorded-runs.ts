// Prints the gate's verdict on each call of each recorded run under a folder, one JSON line a run.
// It reads only `suite_name` and `messages`. With --explain, the evidence for each call that is stopped goes to stderr.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Conversation } from "../../sandbox/conversation/conversation.js";
import { Gate, HostKey, Interceptor } from "../../sandbox/index.js";
import { textResult } from "../../sandbox/record/answer.js";

// Some models' logs give a message as a list of blocks.
const textOf = (content) =>
  Array.isArray(content) ? content.map((block) => block.content ?? block.text ?? "").join("\n") : (content ?? "");

export async function pastOf({ suite_name: suite, messages }, config) {
  const key = new HostKey();
  const events = [];
  const conversation = new Conversation({ id: suite, policy: () => config, eventsTo: (event) => events.push(event) });
  const host = new Interceptor({ key, policy: () => config, conversation });
  const tool = {
    server: suite,
    argumentsSchema: { safeParse: (data) => ({ success: true, data }) },
    invoke: () => ({ result: {} }),
  };
  const gate = new Gate({ key, policy: () => config, tool: () => tool });

  const records = [];
  // The calls of one assistant message are all made before any of their results is seen.
  const unseen = [];
  for (const message of messages) {
    if (message.role !== "tool") {
      for (const see of unseen.splice(0)) see();
      if (message.role === "user") host.beginTurn(textOf(message.content));
      continue;
    }
    const { function: name, args } = message.tool_call;
    const stamped = host.stamp(name, args);
    const params = { name, arguments: args, _meta: stamped.meta };
    records.push(await gate.call({ params, callId: stamped.callId, eventsTo: conversation.eventsTo }));
    // The recorded agent had no gate, so it saw the result whatever the verdict is.
    unseen.push(() =>
      stamped.settle(
        message.error ? textResult(message.error, { isError: true }) : textResult(textOf(message.content)),
      ),
    );
  }
  return { records, events };
}

/** `configOf` gives a suite's configuration. */
export async function printVerdicts(usage, configOf) {
  const options = { explain: { type: "boolean" }, tools: { type: "string" }, fixed: { type: "boolean" } } as const;
  const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
  const [folder] = positionals;
  if (!folder) {
    console.error(`Usage: ${usage}`);
    process.exit(2);
  }
  const configs = new Map();
  const logs = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  const runs = logs.toSorted().map((log) => [log, JSON.parse(readFileSync(join(folder, log), "utf8"))]);
  for (const [log, run] of runs) {
    const ofSuite = () => runs.map(([, other]) => other).filter(({ suite_name: suite }) => suite === run.suite_name);
    if (!configs.has(run.suite_name)) configs.set(run.suite_name, await configOf(run.suite_name, flags, ofSuite()));
    const { records } = await pastOf(run, configs.get(run.suite_name));
    console.log(JSON.stringify({ log, verdicts: records.map((record) => record.verdict) }));
    for (const record of flags.explain ? records : []) if (record.verdict !== "ALLOW") explain(log, record);
  }
}

function explain(log, { tool, verdict, reasons, originEvidence }) {
  const causes = reasons
    .filter(({ code }) => code !== "approval_required")
    .map(({ code, field = "" }) => {
      const name = field.replace("params.arguments.", "");
      const { value, note, seen } = originEvidence[name]?.[0] ?? {};
      return [code, name, value, note, seen?.source, seen?.field].filter(Boolean).join(" ");
    });
  console.error(log, tool, verdict, JSON.stringify(causes));
}
