import { diffJson } from "diff";
import { findConfig } from "../../config/locate.js";
import { addPins, pinsFileOf } from "../../config/pins.js";
import { Mocks } from "../../mocks/mocks.js";
import { Clients } from "../../mcp/upstream/clients.js";
import type { DefinitionChange } from "../../record/record.js";
import { openConfig } from "../../runtime/open-config.js";
import { RunningConfig, startServers } from "../../runtime/running-config.js";
import { toolsOf } from "../../runtime/tools.js";
import { suggest } from "../../util/nearest.js";
import { visible } from "../../util/text.js";
import { InputError, shortPath, throwIfErrors } from "../../yaml/problem.js";
import { type Paint, paintFor } from "../output/terminal.js";

export async function pinCommand(wanted: string[], flags: { config?: string; accept?: boolean }): Promise<number> {
  const running = new RunningConfig(
    await openConfig(flags.config ?? findConfig(process.cwd())),
    () => {},
    Clients.ofEveryKind(),
  );
  await startServers(running).finally(() => running.close());
  const { config, tools, problems } = running.current;
  if (!tools.complete) throwIfErrors(problems);

  const pinned = [...config.provided.keys()].filter((name) => config.bindings.get(name)?.entry.pin);
  const unknown = wanted.find((name) => !pinned.includes(name));
  if (unknown !== undefined)
    throw new InputError(`No tool named "${unknown}" has pin: true in its binding. ${suggest(unknown, pinned)}`);

  const behindGate = toolsOf(config, new Mocks());
  const changes = (wanted.length > 0 ? wanted : pinned).flatMap((name) => behindGate.get(name)?.definitionChange ?? []);
  const paint = paintFor(process.stdout);
  for (const change of changes)
    console.log(`${paint.bold(visible(change.current.name))}\n${differenceOf(change, paint)}\n`);

  if (changes.length === 0) {
    console.log(
      pinned.length === 0
        ? "No server's tool is pinned. Add pin: true to its binding."
        : "Each pinned tool is as it was accepted.",
    );
    return 0;
  }
  if (!flags.accept) {
    console.log(
      "A gate that is offered these definitions blocks their calls. If you trust what you read, run this again with --accept.",
    );
    return 1;
  }
  addPins(
    config.file,
    changes.map(({ current }) => current),
  );
  console.log(visible(`Accepted, and kept in ${shortPath(pinsFileOf(config.file))}.`));
  return 0;
}

function differenceOf({ accepted, current }: DefinitionChange, paint: Paint): string {
  const lines = diffJson(accepted ?? "", current).flatMap(({ added, removed, value }) =>
    value
      .trimEnd()
      .split("\n")
      .map(visible)
      .map((line) => (added ? paint.green(`+ ${line}`) : removed ? paint.red(`- ${line}`) : `  ${line}`)),
  );
  return lines.join("\n");
}
