// What the official scenarios for the revisions with a handshake expect, as an offer for the fixture server.
import { tool } from "../mcp/workspace.js";
import { CONTENT, PROMPTS, RESOURCES, SCHEMA_2020 } from "./fixtures/conformance-content.mjs";

const asking = (name, method, params) =>
  tool(
    name,
    { does: "ask", request: { method, params } },
    { inputSchema: { type: "object", properties: { prompt: {}, message: {} } } },
  );
const eliciting = (name, properties) =>
  asking(name, "elicitation/create", { message: "Who?", requestedSchema: { type: "object", properties } });
const logged = { method: "notifications/message", params: { level: "info", data: "Working." } };

const options = ["option1", "option2", "option3"];
const titled = options.map((value) => ({ const: value, title: value }));

export const CONFORMANCE_OFFER = {
  tools: [
    ...Object.entries(CONTENT).map(([name, result]) => tool(name, { answer: { result } })),
    tool("test_tool_with_progress", { does: "progress", steps: 3, pauseMs: 20 }),
    tool("json_schema_2020_12_tool", {}, { inputSchema: SCHEMA_2020 }),
    tool("test_tool_with_logging", { does: "announce", notification: logged, times: 3 }),
    asking("test_sampling", "sampling/createMessage", { messages: [], maxTokens: 1 }),
    eliciting("test_elicitation", { username: { type: "string" }, email: { type: "string" } }),
    eliciting("test_elicitation_sep1034_defaults", {
      name: { type: "string", default: "John Doe" },
      age: { type: "integer", default: 30 },
      score: { type: "number", default: 95.5 },
      status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
      verified: { type: "boolean", default: true },
    }),
    eliciting("test_elicitation_sep1330_enums", {
      untitledSingle: { type: "string", enum: options },
      titledSingle: { type: "string", oneOf: titled },
      legacyEnum: { type: "string", enum: options, enumNames: options },
      untitledMulti: { type: "array", items: { type: "string", enum: options } },
      titledMulti: { type: "array", items: { anyOf: titled } },
    }),
  ],
  answers: {
    "completion/complete": { completion: { values: ["paris"] } },
    "prompts/list": { prompts: Object.keys(PROMPTS).map((name) => ({ name, description: name })) },
    "resources/list": { resources: RESOURCES.map(({ uri }) => ({ uri, name: uri, description: uri })) },
    ...Object.fromEntries([
      ...RESOURCES.map((resource) => [`resources/read ${resource.uri}`, { contents: [resource] }]),
      ...Object.entries(PROMPTS).map(([name, messages]) => [`prompts/get ${name}`, { messages }]),
    ]),
  },
};
