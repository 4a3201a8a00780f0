// The gate offers no tasks, since a task's result would reach the model apart from its call. For a tool that runs only
// as a task, it waits for the task itself.
import type { ToolDefinition } from "../../gate/tool.js";
import type { Answer } from "../../record/answer.js";
import { changed } from "../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { messageOf } from "../../util/text.js";
import { metaOf } from "../revisions.js";
import type { Peer, RequestOptions } from "./peer.js";

const LONGEST_TASK_MS = 86_400_000;

export function needsTask({ execution }: ToolDefinition): boolean {
  return isJsonObject(execution) && execution["taskSupport"] === "required";
}

export async function callAsTask(peer: Peer, params: JsonObject, options: RequestOptions): Promise<Answer> {
  const begun = await peer.request("tools/call", { ...params, task: {} }, options);
  const task = "result" in begun && begun.result["task"];
  const taskId = isJsonObject(task) && task["taskId"];
  if (typeof taskId !== "string") return begun;

  const ended = await peer
    .request("tasks/result", { taskId }, { ...options, timeoutMs: LONGEST_TASK_MS })
    .catch((error: unknown) => {
      peer.request("tasks/cancel", { taskId }, { timeoutMs: options.timeoutMs }).catch(() => {});
      // The task has begun, so this must not pass for a call that was never sent.
      throw new Error(messageOf(error));
    });
  if ("error" in ended) return ended;
  const meta = changed(metaOf(ended.result), { "io.modelcontextprotocol/related-task": undefined });
  return { result: changed(ended.result, { _meta: Object.keys(meta).length > 0 ? meta : undefined }) };
}
