import { createInterface } from "node:readline/promises";
import { ask } from "../../agents/background/link.js";
import { logFileOf, loggedConversations } from "../../agents/background/stored.js";
import { projectOf } from "../../agents/project.js";
import { AuditReader } from "../../audit/reader.js";
import { APPROVAL_LIFETIME_MS } from "../../gate/checks/approval.js";
import { visible } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";
import { noteSource, requestLines } from "../output/agent-calls.js";
import { paintFor } from "../output/terminal.js";

export async function approveCommand(): Promise<number> {
  const project = projectOf(process.cwd());
  const script = process.argv[1]!;
  const hasAny = (await loggedConversations(project)).length > 0;
  const { calls } = hasAny ? await ask(project, { type: "approvable" }, script) : { calls: [] };
  const sources = new Map<string, string>();
  for (const id of new Set(calls.map(({ conversation }) => conversation.id)))
    await new AuditReader(logFileOf(project, id)).read((record) => noteSource(sources, record));
  const paint = paintFor(process.stdout);
  if (calls.length === 0) console.log(`No call waits for an answer in ${visible(project)}.`);

  // An agent's shell has no terminal, so it cannot pipe a yes in.
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    for (const call of calls) console.log(`${requestLines(call, paint, sources)}\n`);
    throw new InputError("An answer is taken only from a person. Run gatehouse approve in a terminal, with no pipe.");
  }

  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  for (const [index, call] of calls.toReversed().entries()) {
    console.log(
      `\n${paint.dim(`${index + 1} of ${calls.length}, latest first`)}\n${requestLines(call, paint, sources)}\n`,
    );
    const question = terminal.question("Allow this exact call once? y = yes, n = no, Enter = leave it: ");
    const typed = await Promise.race([question.catch(() => undefined), closed]);
    if (typed === undefined) {
      console.log("\nThe rest is left as it is.");
      break;
    }
    const approved = /^y(?:es)?$/i.test(typed.trim());
    if (!approved && !/^no?$/i.test(typed.trim())) {
      console.log("Left as it is.");
      continue;
    }
    const { taken } = await ask(project, { type: "answer", id: call.id, approved }, script);
    const next = `Approved. Tell the agent to send the same call again, within ${APPROVAL_LIFETIME_MS / 60_000} minutes.`;
    console.log(taken ? (approved ? next : "Rejected.") : "It has expired, or was answered elsewhere.");
  }
  terminal.close();
  return 0;
}
