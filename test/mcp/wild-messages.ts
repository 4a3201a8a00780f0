// Messages for the fuzz test: mostly near a valid request, since pure noise never gets past the parser.
import fc from "fast-check";

export const SAID = "kim@example.com";

const json = fc.jsonValue({ maxDepth: 2 });
const mostly = (usual, otherwise = json) => fc.oneof({ arbitrary: usual, weight: 6 }, otherwise);
const some = (members) => fc.record(members, { requiredKeys: [] });
const oneOf = (...values) => mostly(fc.constantFrom(...values));

const meta = some({
  progressToken: json,
  aiInvocation: mostly(some({ turnId: json, userIntent: oneOf("Write to lee@example.org") })),
  originTags: oneOf({ text: "user" }),
  originProof: json,
  channelPolicyAttestation: json,
  retryHandle: json,
  "vscode.requestId": json,
  "io.modelcontextprotocol/related-task": oneOf({ taskId: "1" }),
});
const params = fc.record(
  {
    name: oneOf("open", "guarded", "guarded", "forbidden", "unbound", "Open", "open ", "__proto__", "toString", ""),
    arguments: mostly(mostly(fc.record({ text: oneOf(SAID, "lee@example.org") }))),
    _meta: mostly(meta),
    task: json,
    uri: oneOf("note://own"),
    ref: oneOf({ type: "ref/prompt", name: "open" }),
    cursor: json,
  },
  { requiredKeys: ["name", "arguments"] },
);
const method = fc.oneof(
  fc.constant("tools/call"),
  oneOf(
    ..."initialize ping tools/list resources/list resources/read resources/subscribe prompts/get".split(" "),
    ..."completion/complete logging/setLevel tasks/get notifications/initialized notifications/progress".split(" "),
    ..."notifications/cancelled Tools/Call tools/call/ constructor".split(" "),
  ),
);
const id = mostly(fc.oneof(fc.nat(3), fc.string(), fc.integer()));
const request = fc.record({ jsonrpc: oneOf("2.0"), id, method, params: mostly(params) });
const message = mostly(request, fc.oneof(json, some({ jsonrpc: oneOf("2.0"), id, method, params, result: json })));
const whole = mostly(message, fc.array(message, { maxLength: 4 })).map((value) => JSON.stringify(value));
const spliced = fc
  .tuple(whole, fc.nat(), fc.nat(3), fc.constantFrom("", '"', "}", ",", "\\", "\0", "1e999", '"__proto__":0,'))
  .map(([text, at, cut, piece]) => text.slice(0, at % text.length) + piece + text.slice((at % text.length) + cut));

/** One line of text for a transport. */
export const wildMessage = mostly(whole, spliced).filter((text) => text.trim() !== "" && text.isWellFormed());

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The ids of the answers that JSON-RPC owes this text. */
export function idsOwed(text) {
  let parsed;
  try {
    parsed = JSON.parse(text);
  } catch {
    return [null];
  }
  return (Array.isArray(parsed) && parsed.length > 0 ? parsed : [parsed]).flatMap((one) => {
    if (!isObject(one)) return [null];
    const isResponse = !("method" in one) && ("result" in one || "error" in one);
    if (isResponse || (typeof one.method === "string" && !("id" in one))) return [];
    return [typeof one.id === "string" || Number.isSafeInteger(one.id) ? one.id : null];
  });
}
