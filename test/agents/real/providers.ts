// As much of four providers' streaming APIs as it takes to call one tool, or to say one sentence.

export interface ToolCall {
  name: string;
  /** Only the Responses API has namespaces. */
  namespace?: string;
  /** Bare text is the input of a custom tool. */
  input: Record<string, unknown> | string;
}

export interface Provider {
  route: RegExp;
  /** The results of tools that a request holds, oldest first. */
  results(request: any): unknown[];
  /** Each gives the body of a stream of server-sent events. */
  call(call: ToolCall, id: string): string;
  say(text: string, id: string): string;
}

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, fields: object = {}) => `event: ${type}\n${data({ type, ...fields })}`;

function message(id: string, opening: object, delta: object, stop_reason: string): string {
  const usage = { input_tokens: 10, output_tokens: 10 };
  return [
    event("message_start", { message: { id: `msg_${id}`, type: "message", role: "assistant", content: [], usage } }),
    event("content_block_start", { index: 0, content_block: opening }),
    event("content_block_delta", { index: 0, delta }),
    event("content_block_stop", { index: 0 }),
    event("message_delta", { delta: { stop_reason }, usage }),
    event("message_stop"),
  ].join("");
}

export const anthropicMessages: Provider = {
  route: /^\/v1\/messages$/,
  results: ({ messages }) =>
    messages.flatMap((turn) => turn.content).flatMap((block) => (block.type === "tool_result" ? [block.content] : [])),
  call({ name, input }, id) {
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
    return message(id, { type: "tool_use", id, name, input: {} }, delta, "tool_use");
  },
  say: (text, id) => message(id, { type: "text", text: "" }, { type: "text_delta", text }, "end_turn"),
};

function response(id: string, item: object): string {
  const whole = { response: { id: `resp_${id}` } };
  const events = [
    event("response.created", whole),
    event("response.output_item.done", { output_index: 0, item }),
    event("response.completed", whole),
  ];
  return events.join("");
}

export const openAiResponses: Provider = {
  route: /^\/v1\/responses$/,
  results: ({ input }) => input.flatMap((item) => ("output" in item ? [item.output] : [])),
  call: ({ name, namespace, input }, id) =>
    typeof input === "string"
      ? response(id, { type: "custom_tool_call", call_id: id, name, input })
      : response(id, { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) }),
  say: (text, id) => response(id, { type: "message", role: "assistant", content: [{ type: "output_text", text }] }),
};

function completion(id: string, delta: object, finish_reason: string): string {
  const choices = [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason }];
  return `${data({ id: `chat_${id}`, object: "chat.completion.chunk", choices })}data: [DONE]\n\n`;
}

export const openAiChat: Provider = {
  route: /^\/v1\/chat\/completions$/,
  results: ({ messages }) => messages.flatMap((turn) => (turn.role === "tool" ? [turn.content] : [])),
  call({ name, input }, id) {
    const called = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    return completion(id, { tool_calls: [called] }, "tool_calls");
  },
  say: (content, id) => completion(id, { content }, "stop"),
};

const candidate = (part: object) =>
  data({ candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts: [part] } }] });

export const googleContent: Provider = {
  route: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  results: ({ contents }) =>
    contents.flatMap((turn) => turn.parts).flatMap((part) => part.functionResponse?.response ?? []),
  call: ({ name, input }, id) => candidate({ functionCall: { id, name, args: input } }),
  say: (text) => candidate({ text }),
};
