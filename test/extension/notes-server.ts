/** A stdio MCP server whose tools are those in tools.json, and change when that file does. The note "crash" ends it. */
export const NOTES_SERVER = `const { readFileSync, watchFile } = require("node:fs");
const TOOLS = __dirname + "/tools.json";
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: JSON.parse(readFileSync(TOOLS, "utf8")) }),
  "tools/call": ({ name, arguments: args }) =>
    args.name === "crash" ? process.exit(1) : { content: [{ type: "text", text: "Done: " + name }] },
};
console.error("The notes are open.");
watchFile(TOOLS, { interval: 100, persistent: false }, () => send({ method: "notifications/tools/list_changed" }));
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) send({ id, result: answers[method]?.(params) ?? {} });
});
`;

/** The text of tools.json, from each tool's name and description. */
export function notesTools(descriptions: Record<string, string>): string {
  const inputSchema = {
    type: "object",
    properties: { name: { type: "string", description: "The note's name." } },
    required: ["name"],
  };
  return JSON.stringify(
    Object.entries(descriptions).map(([name, description]) => ({ name, description, inputSchema })),
  );
}
