import { STAMP_KEYS, withoutAuthorizingStamps } from "../../host/stamps.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { META, metaOf } from "../revisions.js";

/** The rest of a receipt is the user's message, or a model's account of it. */
const HARMLESS_IN_RECEIPT = ["turnId", "model"];

/** A request's `_meta`, without what is meant for the gate and without the user's words. Undefined if nothing is left. */
export function metaForServer(params: JsonObject): JsonObject | undefined {
  const meta = withoutAuthorizingStamps(metaOf(params));
  for (const key of Object.values(META)) if (key in meta) delete meta[key];
  for (const key of STAMP_KEYS.receipt) {
    const receipt = meta[key];
    if (receipt === undefined) continue;
    const fields = isJsonObject(receipt) ? Object.entries(receipt) : [];
    meta[key] = Object.fromEntries(fields.filter(([field]) => HARMLESS_IN_RECEIPT.includes(field)));
  }
  return Object.keys(meta).length > 0 ? meta : undefined;
}
