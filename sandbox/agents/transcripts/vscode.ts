// What Chat: Export Chat writes. A request has the model's own calls in its metadata, and the chat's display of them.
import { isJsonObject, own, type Json, type JsonObject } from "../../util/json.js";
import type { AgentEvent } from "../agent-event.js";
import { allText, listOf, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfAgentText, eventsOfUserText, saw } from "../typed-by-person.js";
import { answer, firstTimes } from "./calls.js";
import { argumentsOf, timeOf, type Format } from "./format.js";
import { pathOf, stepOf, type Step } from "./vscode-display.js";

export const vscode: Format = {
  agent: "vscode",
  headOf(chat) {
    const requests = objectsOf(chat["requests"]);
    const isChat = "responderUsername" in chat || requests.some((each) => "message" in each && "response" in each);
    if (!Array.isArray(chat["requests"]) || !isChat) return undefined;
    const id = chat["sessionId"] ?? requests.map((each) => metadataOf(each)["sessionId"]).find(Boolean);
    return { id: textOf(id), folder: requests.map(folderOf).find(Boolean) };
  },
  reader() {
    const isNew = firstTimes();
    const eventsOf = (request: JsonObject): AgentEvent[] => {
      const at = timeOf(request["timestamp"]);
      const rounds = roundsOf(request).flatMap(({ summary, steps: all }) => {
        const steps = all.filter(({ call }) => !call.id || isNew(call.id, call.tool, call.arguments));
        return [
          ...steps.map(({ call }): AgentEvent => ({ type: "called", call, ...(at !== undefined && { at }) })),
          ...steps.flatMap(({ call, output, isError }) =>
            output === undefined ? [] : [answer(call, output, isError)],
          ),
          ...saw("a summary of the conversation", summary),
        ];
      });
      return [...promptOf(request), ...rounds];
    };
    return { read: (chat) => objectsOf(chat["requests"]).flatMap(eventsOf) };
  },
};

const metadataOf = (request: JsonObject): JsonObject => objectOf(objectOf(request["result"])["metadata"]);

function promptOf(request: JsonObject): AgentEvent[] {
  const text = textOf(objectOf(request["message"])["text"] ?? request["message"]);
  const { renderedGlobalContext, renderedUserMessage } = metadataOf(request);
  const rendered = (parts: Json | undefined): string =>
    allText(objectsOf(parts).map((part) => part["text"] ?? "")) || textOf(parts);
  const variables = objectsOf(objectOf(request["variableData"])["variables"]).filter(({ kind }) => kind !== "image");
  const attached = variables.map(({ value }) => (typeof value === "string" ? value : textOf(objectOf(value)["text"])));
  const context = rendered(renderedUserMessage) || attached.join("\n");
  // A click on a button of the chat is also sent as a request.
  const isTyped = !request["isSystemInitiated"] && !request["confirmation"];
  return [
    ...saw("environment context", rendered(renderedGlobalContext)),
    ...saw("the editor's context", context.replace(`<userRequest>\n${text}\n</userRequest>`, "")),
    ...(isTyped ? eventsOfUserText(text) : eventsOfAgentText("the agent's note", text)),
  ];
}

/** The metadata lacks a subagent's calls, and all calls of a request that was cancelled. Those are taken from the display. */
function roundsOf(request: JsonObject): { summary: string; steps: Step[] }[] {
  const shown = objectsOf(request["response"]).filter(
    // The editor shows the inner step of a fetch as a call too.
    (part) => part["kind"] === "toolInvocationSerialized" && part["toolId"] !== "vscode_fetchWebPage_internal",
  );
  const { toolCallRounds, toolCallResults } = metadataOf(request);
  const left = new Set(shown);
  const ids = objectsOf(toolCallRounds).flatMap((round) => objectsOf(round["toolCalls"]).map(shownIdOf));
  // Older versions display a call under an id of their own, so that the two lists cannot be compared.
  const areComparable = ids.length === 0 || shown.some((part) => ids.includes(textOf(part["toolCallId"])));
  const rounds = objectsOf(toolCallRounds).map((round) => ({
    summary: textOf(round["summary"]),
    steps: objectsOf(round["toolCalls"]).map((made): Step => {
      const [id, tool] = [textOf(made["id"]), textOf(made["name"])];
      const display = [...left].find((part) =>
        areComparable ? part["toolCallId"] === shownIdOf(made) : part["toolId"] === tool && !isOfSubagent(part),
      );
      if (display) left.delete(display);
      const step = stepOf(display ?? {});
      const result = own(objectOf(toolCallResults), id);
      const call = { ...step.call, ...(id && { id }), tool, arguments: argumentsOf(made["arguments"]) };
      return { call, output: result === undefined ? step.output : resultText(result), isError: step.isError };
    }),
  }));

  const rest = [...left].filter((part) => areComparable || isOfSubagent(part));
  return [...rounds, ...rest.map((part) => ({ summary: "", steps: [stepOf(part)] }))];
}

const shownIdOf = (call: JsonObject): string => textOf(call["id"]).replace(/__vscode-\d+$/, "");
const isOfSubagent = (part: JsonObject): boolean => Boolean(part["subAgentInvocationId"] ?? part["fromSubAgent"]);

/** A part of a result is text, or a tree of prompt elements whose leaves are. */
function resultText(result: Json): Json {
  const parts = objectsOf(objectOf(result)["content"]).filter((part) => !("mimeType" in part && "data" in part));
  if (!Array.isArray(objectOf(result)["content"])) return result;
  return parts.map(({ value, ...rest }) => ({
    type: "text",
    text: isJsonObject(objectOf(value)["node"])
      ? leavesOf(objectOf(value)["node"]).trimStart()
      : allText(value ?? rest),
  }));
}

function leavesOf(node: Json | undefined): string {
  const { text, lineBreakBefore, children } = objectOf(node);
  return (lineBreakBefore === true ? "\n" : "") + textOf(text) + listOf(children).map(leavesOf).join("");
}

/** Links in the model's prose are relative to the workspace's folder. */
function folderOf(request: JsonObject): string | undefined {
  const path = objectsOf(request["response"])
    .map((part) => pathOf(part["baseUri"]))
    .find(Boolean);
  return path?.replace(/(?<=.)\/$/, "");
}
