import { type Json, isJsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";
import type { Receipt } from "./record.js";

const MAX_TEXT = 2000;

/** Takes what is usable from `aiInvocation`, in its plain or SEP-2817 shape. Nothing about it is ever an error. */
export function readReceipt(stamp: Json | undefined): Receipt | null {
  if (!isJsonObject(stamp)) return null;
  const turnId = own(stamp, "turnId");
  const userIntent = own(stamp, "userIntent");
  const receipt: Receipt = {};
  // The turnId is echoed to the client, so it has to look like an id.
  if (typeof turnId === "string" && /^[\w.:/@+=-]{1,128}$/.test(turnId)) receipt.turnId = turnId;
  for (const [field, key] of [
    ["userIntent", "text"],
    ["invocationReason", "text"],
    ["model", "name"],
  ] as const) {
    const given = own(stamp, field);
    const text = isJsonObject(given) ? own(given, key) : given;
    if (typeof text === "string") receipt[field] = clip(text, MAX_TEXT);
  }
  if (isJsonObject(userIntent) && own(userIntent, "redacted") === true) receipt.redacted = true;
  return receipt;
}
