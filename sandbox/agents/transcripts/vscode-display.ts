// A call as VS Code's chat displays it, which is all that an export has of some calls.
import { own, type Json, type JsonObject } from "../../util/json.js";
import type { AgentCall } from "../agent-event.js";
import { objectOf, objectsOf, textOf } from "../loose-json.js";
import { argumentsOf } from "./format.js";

/** For a tool's id in the editor: the name that the model calls it by, and the argument that the display links to. */
const TOOLS: Record<string, [name: string, linked?: string]> = {
  copilot_readFile: ["read_file", "filePath"],
  copilot_createFile: ["create_file", "filePath"],
  copilot_replaceString: ["replace_string_in_file", "filePath"],
  copilot_insertEdit: ["insert_edit_into_file", "filePath"],
  copilot_listDirectory: ["list_dir", "path"],
  copilot_createDirectory: ["create_directory", "dirPath"],
  copilot_multiReplaceString: ["multi_replace_string_in_file"],
  copilot_applyPatch: ["apply_patch"],
  copilot_findFiles: ["file_search"],
  copilot_findTextInFiles: ["grep_search"],
  copilot_searchCodebase: ["semantic_search"],
  copilot_getErrors: ["get_errors"],
  copilot_getChangedFiles: ["get_changed_files"],
  copilot_fetchWebPage: ["fetch_webpage"],
  copilot_runInTerminal: ["run_in_terminal"],
};

/** A call, with its result if the export has one. */
export interface Step {
  call: AgentCall;
  output: Json | undefined;
  isError: boolean;
}

/** The display keeps all the arguments only of MCP tools and of the terminal. */
export function stepOf(part: JsonObject): Step {
  const [details, data, source] = [
    objectOf(part["resultDetails"]),
    objectOf(part["toolSpecificData"]),
    objectOf(part["source"]),
  ];
  const [id, toolId, server] = [textOf(part["toolCallId"]), textOf(part["toolId"]), textOf(source["label"])];
  const [tool, linked] = own(TOOLS, toolId) ?? [toolId];
  const path = pathOf(Object.values(objectOf(objectOf(part["invocationMessage"])["uris"]))[0]);
  const shown = linked && path ? { [linked]: path } : {};
  const command = objectOf(data["commandLine"])["original"] ?? data["command"];
  const given = data["rawInput"] ?? details["input"] ?? (command === undefined ? shown : { command });
  const name = source["type"] === "mcp" ? mcpToolOf(part) : undefined;
  const texts = objectsOf(details["output"]).filter((each) => each["isText"] === true || each["type"] === "text");
  return {
    call: {
      ...(id && { id }),
      tool,
      ...(server && name && { mcp: { server, tool: name } }),
      arguments: argumentsOf(given),
    },
    output:
      texts.length > 0
        ? texts.map((each) => ({ type: "text", text: textOf(each["value"]) }))
        : (objectOf(data["terminalCommandOutput"])["text"] ?? (textOf(details["output"]) || undefined)),
    isError: details["isError"] === true,
  };
}

/** A tool's id is `mcp_SERVER_TOOL`, with the server's name lowered and cut short. */
function mcpToolOf(part: JsonObject): string | undefined {
  const { label, serverLabel } = objectOf(part["source"]);
  const id = textOf(part["toolId"]);
  const prefixes = [serverLabel, label].map((name) =>
    textOf(name)
      .toLowerCase()
      .replace(/[^a-z\d_.-]+/g, "_")
      .slice(0, 13),
  );
  const prefix = prefixes.map((name) => `mcp_${name}_`).find((each) => id.startsWith(each));
  return prefix ? id.slice(prefix.length) : /^mcp_[^_]+_(.+)/.exec(id)?.[1];
}

export function pathOf(uri: Json | undefined): string {
  return textOf(objectOf(uri)["path"]).replace(/^\/(?=[a-z]:)/i, "");
}
