// A client refuses a whole list for one definition that it cannot read. So each is mended, as little as will do.
import { publishedName } from "../gate/published-name.js";
import type { ToolDefinition } from "../gate/tool.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { publishedInputSchema, publishedOutputSchema } from "./published-schemas.js";

/** Gives the value itself if it is fine, and undefined to leave it out. */
type Mend = (value: Json) => Json | undefined;

const text: Mend = (value) => (typeof value === "string" ? value : undefined);
const flag: Mend = (value) => (typeof value === "boolean" ? value : undefined);
const nothing: Mend = () => undefined;

function object(members: Record<string, Mend>): (value: Json) => JsonObject | undefined {
  return (value) => {
    if (!isJsonObject(value)) return undefined;
    const kept = Object.entries(value).flatMap(([key, member]) => {
      const mended = Object.hasOwn(members, key) ? members[key]!(member) : member;
      return mended === undefined ? [] : [[key, mended] as const];
    });
    const isSame = kept.length === Object.keys(value).length && kept.every(([key, member]) => member === value[key]);
    return isSame ? value : Object.fromEntries(kept);
  };
}

function list(item: Mend): Mend {
  return (value) => {
    if (!Array.isArray(value)) return undefined;
    const kept = value.map(item).filter((mended) => mended !== undefined);
    return value.every((given, index) => given === kept[index]) ? value : kept;
  };
}

const icon = object({
  mimeType: text,
  sizes: list(text),
  theme: (theme) => (theme === "light" || theme === "dark" ? theme : undefined),
});

const FIELDS: Record<string, Mend> = {
  title: text,
  description: text,
  icons: list((value) => (isJsonObject(value) && typeof value["src"] === "string" ? icon(value) : undefined)),
  annotations: object({
    title: text,
    readOnlyHint: flag,
    destructiveHint: flag,
    idempotentHint: flag,
    openWorldHint: flag,
  }),
  // The gate offers no tasks.
  execution: object({ taskSupport: () => "forbidden" }),
  inputSchema: (schema) => publishedInputSchema(isJsonObject(schema) ? schema : {}),
};

/** `ownName` is what its server calls the tool. `takenIds` is shared by the tools of one list. */
export function publishedDefinition(
  definition: ToolDefinition,
  ownName: string,
  takenIds: Map<Json, string>,
): ToolDefinition {
  const name = publishedName(definition.name);
  return object({
    ...FIELDS,
    name: () => name,
    outputSchema: (schema) => publishedOutputSchema(schema, takenIds),
    // An MCP App calls tools by its server's own names.
    _meta: object(name === ownName ? {} : { ui: nothing, "ui/resourceUri": nothing }),
  })(definition) as ToolDefinition;
}
