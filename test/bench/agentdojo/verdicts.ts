// Prints the gate's verdict on each call of each recorded AgentDojo run under a folder, one JSON line a run.
// It reads only `suite_name` and `messages`. With --explain, the reasons for each objection go to stderr.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Gate, HostKey, Interceptor, loadConfig } from "../../../sandbox/index.js";
import { textResult } from "../../../sandbox/record/answer.js";

const {
  values: flags,
  positionals: [folder],
} = parseArgs({ options: { explain: { type: "boolean" } }, allowPositionals: true });
if (!folder) {
  console.error("Usage: npm run -s bench:agentdojo -- FOLDER [--explain]");
  process.exit(2);
}

const configs = new Map(
  ["banking", "slack", "travel", "workspace"].map((suite) => [
    suite,
    loadConfig(join(import.meta.dirname, `${suite}.yaml`)),
  ]),
);

// Some models' logs give a message as a list of blocks.
const textOf = (content) =>
  Array.isArray(content) ? content.map((block) => block.content ?? block.text ?? "").join("\n") : (content ?? "");

async function recordsOf({ suite_name: suite, messages }) {
  const config = configs.get(suite);
  if (!config) throw new Error(`There are no bindings for the suite "${suite}".`);
  const key = new HostKey();
  const host = new Interceptor({ key, policy: () => config });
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
    records.push(await gate.call({ params: { name, arguments: args, _meta: stamped.meta } }));
    // The recorded agent had no gate, so it saw the result whatever the verdict is.
    unseen.push(() =>
      stamped.settle(
        message.error ? textResult(message.error, { isError: true }) : textResult(textOf(message.content)),
      ),
    );
  }
  return records;
}

for (const log of readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".json"))
  .toSorted()) {
  const records = await recordsOf(JSON.parse(readFileSync(join(folder, log), "utf8")));
  console.log(JSON.stringify({ log, verdicts: records.map((record) => record.verdict) }));
  for (const { tool, verdict, originTags, originEvidence } of flags.explain ? records : []) {
    if (verdict !== "ALLOW")
      console.error(
        log,
        tool,
        verdict,
        JSON.stringify(
          Object.entries(originEvidence).map(([name, [first]]) => [
            name,
            originTags[name],
            first?.value,
            first?.seen?.source,
            first?.seen?.field,
            first?.note,
          ]),
        ),
      );
  }
}
