// What the official conformance scenarios expect of a server, as an offer for the fixture server.
import { saying, tool } from "../mcp/workspace.js";

const data = Buffer.from("Any bytes will do.").toString("base64");
const text = (said) => ({ type: "text", text: said });
const image = { type: "image", mimeType: "image/png", data };
const audio = { type: "audio", mimeType: "audio/wav", data };
const document = (uri, said = "A document.") => ({ uri, mimeType: "text/plain", text: said });
const embedded = (uri) => ({ type: "resource", resource: document(uri) });
const giving = (name, ...content) => tool(name, { answer: { result: { content } } });
const asking = (name, method, params) =>
  tool(
    name,
    { does: "ask", request: { method, params } },
    { inputSchema: { type: "object", properties: { prompt: {}, message: {} } } },
  );
const logged = { method: "notifications/message", params: { level: "info", data: "Working." } };

const prompts = {
  test_simple_prompt: [text("A prompt.")],
  test_prompt_with_arguments: [text("Prompt with arguments: arg1='testValue1', arg2='testValue2'")],
  test_prompt_with_embedded_resource: [embedded("test://example-resource"), text("Read this.")],
  test_prompt_with_image: [image, text("Look at this.")],
};
const resources = [
  document("test://static-text"),
  { uri: "test://static-binary", mimeType: "image/png", blob: data },
  document("test://template/123/data", "Data for 123"),
];
const inputSchema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  $defs: { address: { type: "object", properties: { street: { type: "string" }, city: { type: "string" } } } },
  properties: { name: { type: "string" }, address: { $ref: "#/$defs/address" } },
  additionalProperties: false,
};

export const CONFORMANCE_OFFER = {
  tools: [
    giving("test_simple_text", text("Text.")),
    giving("test_image_content", image),
    giving("test_audio_content", audio),
    giving("test_embedded_resource", embedded("test://embedded-resource")),
    giving("test_multiple_content_types", text("Text."), image, embedded("test://mixed-content-resource")),
    tool("test_error_handling", { answer: { result: { ...saying("It failed."), isError: true } } }),
    tool("test_tool_with_progress", { does: "progress", steps: 3, pauseMs: 20 }),
    tool("json_schema_2020_12_tool", {}, { inputSchema }),
    tool("test_tool_with_logging", { does: "announce", notification: logged, times: 3 }),
    asking("test_sampling", "sampling/createMessage", { messages: [], maxTokens: 1 }),
    ...["test_elicitation", "test_elicitation_sep1034_defaults", "test_elicitation_sep1330_enums"].map((name) =>
      asking(name, "elicitation/create", { message: "Who?", requestedSchema: { type: "object", properties: {} } }),
    ),
    giving("test_reconnection", text("Text.")),
  ],
  answers: {
    "completion/complete": { completion: { values: ["paris"] } },
    "prompts/list": { prompts: Object.keys(prompts).map((name) => ({ name, description: name })) },
    "resources/list": { resources: resources.map(({ uri }) => ({ uri, name: uri, description: uri })) },
    ...Object.fromEntries([
      ...resources.map((resource) => [`resources/read ${resource.uri}`, { contents: [resource] }]),
      ...Object.entries(prompts).map(([name, parts]) => [
        `prompts/get ${name}`,
        { messages: parts.map((content) => ({ role: "user", content })) },
      ]),
    ]),
  },
};
