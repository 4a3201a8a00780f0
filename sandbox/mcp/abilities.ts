// What a client can do, read from its capabilities and written as the gate's own.
import type { Ability, Question } from "../gate/caller.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

const APPS = "io.modelcontextprotocol/ui";

export const EVERY_ABILITY: readonly Ability[] = ["roots", "sampling", "samplingWithTools", "forms", "links", "apps"];

const member = (holder: unknown, key: string): Json | undefined => (isJsonObject(holder) ? holder[key] : undefined);

export function abilitiesIn(capabilities: unknown): Set<Ability> {
  const [sampling, elicitation] = [member(capabilities, "sampling"), member(capabilities, "elicitation")];
  const declared: Record<Ability, unknown> = {
    roots: member(capabilities, "roots"),
    sampling,
    samplingWithTools: member(sampling, "tools"),
    // An empty object is from before there were links, and means forms.
    forms: member(elicitation, "url") ? member(elicitation, "form") : elicitation,
    links: member(elicitation, "url"),
    apps: member(member(capabilities, "extensions"), APPS),
  };
  return new Set(EVERY_ABILITY.filter((ability) => declared[ability]));
}

export function capabilitiesWith(abilities: ReadonlySet<Ability>): JsonObject {
  const capabilities: JsonObject = {};
  if (abilities.has("roots")) capabilities["roots"] = { listChanged: true };
  if (abilities.has("sampling")) capabilities["sampling"] = {};
  if (abilities.has("samplingWithTools")) capabilities["sampling"] = { tools: {} };
  if (abilities.has("forms")) capabilities["elicitation"] = {};
  if (abilities.has("links")) capabilities["elicitation"] = { ...(abilities.has("forms") && { form: {} }), url: {} };
  if (abilities.has("apps")) capabilities["extensions"] = { [APPS]: { mimeTypes: ["text/html;profile=mcp-app"] } };
  return capabilities;
}

/** Undefined for a request that no client is asked. */
export function abilityFor({ method, params = {} }: Question): Ability | undefined {
  if (method === "roots/list") return "roots";
  if (method === "elicitation/create") return params["mode"] === "url" ? "links" : "forms";
  if (method !== "sampling/createMessage") return undefined;
  return params["tools"] || params["toolChoice"] ? "samplingWithTools" : "sampling";
}
