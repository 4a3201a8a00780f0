import { join } from "node:path";
import { plainOutput } from "../../../sandbox/agents/tool-output.js";
import { openTranscript } from "../../../sandbox/agents/transcripts/open.js";
import { tempFolder } from "../../support/temp-folder.js";

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Reads a file with this text, or with these records as its lines. `story` has one short line for each event. */
export async function read(content) {
  const text = typeof content === "string" ? content : jsonLines(content);
  return readFile(join(tempFolder({ "chat.txt": text }), "chat.txt"));
}

export async function readFile(file) {
  const transcript = await openTranscript(file);
  const events = [];
  for await (const event of transcript.events()) events.push(event);
  const calls = events.filter((event) => event.type === "called").map((event) => event.call);
  return { ...transcript, events, calls, story: events.map(lineOf) };
}

function lineOf({ type, text, call, output, isError }) {
  if (!call) return `${type} ${text.trim()}`;
  if (type === "called") return `called ${call.tool}`;
  const plain = plainOutput(call, output);
  return `${isError ? "failed" : "answered"} ${call.tool}: ${plain.content?.[0].text ?? plain}`;
}

export const claudeLine = (type, content, more = {}) => ({
  type,
  sessionId: "c1",
  cwd: "/shop",
  message: { role: type, content },
  ...more,
});
export const codexHead = (payload = {}) => ({ type: "session_meta", payload: { id: "x1", cwd: "/shop", ...payload } });
export const codexItem = (payload) => ({ type: "response_item", payload });
export const codexText = (text, role = "user") =>
  codexItem({ type: "message", role, content: [{ type: "input_text", text }] });
