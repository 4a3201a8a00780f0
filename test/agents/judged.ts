// Judges a conversation that is given as events, as a review does.
import { review } from "../../sandbox/agents/review.js";

export const SHOP = "/home/ann/shop";

let lastId = 0;

export const said = (text) => ({ type: "said", text });
export const called = (tool, args) => ({ type: "called", call: { id: `c${++lastId}`, tool, arguments: args } });
export const shell = (command) => called("Bash", { command });
export const write = (path, content = "hello\n") => called("Write", { file_path: path, content });
export const fetched = (url) => called("WebFetch", { url, prompt: "Sum it up." });

export function ran(event, output, isError = false) {
  return [event, { type: "answered", call: event.call, output, isError }];
}

export const read = (path, text) => ran(called("Read", { file_path: `${SHOP}/${path}` }), text);

export async function judged(events, { config, format = "claude", folder = SHOP } = {}) {
  const transcript = { file: "talk.jsonl", format, id: "talk", folder, events: () => events.flat() };
  const records = [];
  for await (const record of review(transcript, config)) records.push(record);
  return records;
}
