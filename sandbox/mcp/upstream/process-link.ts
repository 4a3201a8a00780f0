// A server on the other end of a child process's stdio.
import { NotDispatchedError } from "../../guard/execute.js";
import { messageOf } from "../../util/text.js";
import { readLines } from "../lines.js";
import type { ProcessLaunch } from "./launch.js";
import { type Link, type LinkEvents, MAX_ANSWER_BYTES, messagesIn } from "./link.js";
import { endTree, startTree } from "./process-tree.js";

const MAX_LOG_LINE_BYTES = 64 * 1024;
/** What a process wrote just before it ended is still on its way. */
const LAST_WORDS_MS = 100;

export function openProcessLink(launch: ProcessLaunch, events: LinkEvents): Link {
  const child = startTree(launch);
  let lastComplaint = "";
  const lostSoon = (): void =>
    void setTimeout(() => {
      const how = child.signalCode ?? (child.exitCode === null ? "closed its output" : `exit code ${child.exitCode}`);
      events.lost(`ended (${how})${lastComplaint && `, having said: ${lastComplaint}`}`);
    }, LAST_WORDS_MS);

  child.on("error", (error: NodeJS.ErrnoException) => events.lost(startFailure(error, launch.command)));
  child.on("exit", lostSoon);
  child.stdout.on("end", lostSoon);
  // A broken pipe shows as the process's end.
  child.stdin.on("error", () => {});

  readLines(child.stderr, MAX_LOG_LINE_BYTES, {
    line(text) {
      // A crash ends in a stack and a version line, which say less than the error above them.
      if (/error/i.test(text) || !/error/i.test(lastComplaint))
        lastComplaint = text.startsWith("at ") ? lastComplaint : text;
      events.log(text);
    },
    tooLong: () => events.log(`(a line of over ${MAX_LOG_LINE_BYTES} bytes)`),
  });
  readLines(child.stdout, MAX_ANSWER_BYTES, {
    line(text) {
      const whole = messagesIn(text);
      if (whole.length > 0) return whole.forEach((message) => events.message(message));
      events.log(`warning: this is on stdout, where only MCP belongs: ${text}`);
      // Noise with no line break of its own runs into the next answer.
      const [rest] = messagesIn(text.slice(Math.max(0, text.search(/\{\s*"(?:jsonrpc|id|result|error)"/))));
      return rest && !("method" in rest) ? events.message(rest) : undefined;
    },
    tooLong: () => events.overflowed(),
  });

  return {
    async send(message) {
      try {
        if (child.exitCode !== null || child.signalCode !== null) throw new Error("The server has ended.");
        child.stdin.write(`${JSON.stringify(message)}\n`);
      } catch (error) {
        throw new NotDispatchedError(messageOf(error));
      }
    },
    close: () => endTree(child),
  };
}

function startFailure({ code, message }: NodeJS.ErrnoException, command: string): string {
  if (code !== "ENOENT") return `could not be run: ${message}`;
  const hint = command.includes(" ") ? ". Give only the program as command, and the rest as args" : "";
  return `could not be run: there is no program "${command}"${hint}`;
}
