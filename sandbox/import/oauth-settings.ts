// Each client has its own words for the same few OAuth settings.
import * as z from "zod";
import type { ServerEntry } from "../config/server-schema.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

const text = z.string().min(1);
const port = z.coerce.number().int().min(1).max(65_535);
const scopes = z.union([z.array(text), text.transform((all) => all.trim().split(/\s+/))]);

/** `secret` gives what stands for the client's secret. The names of the settings that have no place come second. */
export function oauthIn(
  given: JsonObject,
  convert: Record<"text" | "secret", (value: string) => string>,
): [ServerEntry["oauth"], string[]] {
  const oauth: NonNullable<ServerEntry["oauth"]> = {};
  const take = (key: string, value: Json): unknown => {
    switch (key.toLowerCase().replace(/^oauth|_/g, "")) {
      case "clientid":
        return (oauth.clientId = text.transform(convert.text).safeParse(value).data);
      case "clientsecret":
        return (oauth.clientSecret = text.transform(convert.secret).safeParse(value).data);
      case "scope":
      case "scopes":
        return (oauth.scopes = scopes.safeParse(value).data);
      case "callbackport":
        return (oauth.callbackPort = port.safeParse(value).data);
      // A server that wants a sign-in says so itself.
      case "":
      case "enabled":
        return value === true;
      default:
        return undefined;
    }
  };
  const settings = Object.entries(given).flatMap(([key, value]): [string, Json][] =>
    isJsonObject(value) ? Object.entries(value) : [[key, value]],
  );
  const leftOut = settings.filter(([key, value]) => !take(key, value)).map(([key]) => key);
  return [Object.values(oauth).some(Boolean) ? oauth : undefined, leftOut];
}
