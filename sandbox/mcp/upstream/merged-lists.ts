// The resources and prompts of several servers as one list, and which server each is from.
import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, MAX_ANSWER_DEPTH, nestsDeeperThan } from "../../record/answer.js";
import { changed } from "../../util/exact-numbers.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { messageOf } from "../../util/text.js";
import { INTERNAL_ERROR, errorAnswer } from "../jsonrpc.js";
import { listAll } from "./listing.js";
import type { Upstream } from "./upstream.js";

/** How long the others' answers are held back for a server that is slow. */
export const PATIENCE_MS = 3000;

export type Kind = "resources" | "prompts";

/** What names an item, by the key of its list. */
const ID_IN: Record<string, string> = { resources: "uri", resourceTemplates: "uriTemplate", prompts: "name" };
const LISTS: Record<Kind, [method: string, key: string][]> = {
  resources: [
    ["resources/list", "resources"],
    ["resources/templates/list", "resourceTemplates"],
  ],
  prompts: [["prompts/list", "prompts"]],
};

export class MergedLists {
  /** Each server's latest items, by the list's key and the server's name. */
  readonly #latest = new Map<string, JsonObject[]>();

  /** A server that fails or is slow hides nobody else's items. Its own are the last that it gave. */
  async merge(servers: Upstream[], method: string, key: string): Promise<Answer> {
    const failures: string[] = [];
    const listings = servers.map(async (server) => {
      try {
        const items = await listAll(
          (...request) => server.list(...request),
          method,
          key,
          (text) => server.warn(text),
        );
        this.#latest.set(
          `${key} ${server.name}`,
          items.map((item) => listable(item, key, server.prefix)).filter(isJsonObject),
        );
      } catch (error) {
        failures.push(`Server "${server.name}" failed. ${messageOf(error)}`);
        server.warn(`${method} failed. ${messageOf(error)}`);
      }
      return true;
    });
    if (listings.length > 0) await Promise.race(listings);
    for (const [index, isInTime] of (await Promise.all(listings.map(patiently))).entries())
      if (!isInTime) servers[index]?.warn(`its answer to ${method} was not waited for.`);
    return failures.length > 0 && failures.length === servers.length
      ? errorAnswer(INTERNAL_ERROR, failures.join(" "))
      : { result: { [key]: servers.flatMap((server) => this.#itemsOf(server, key)) } };
  }

  /** The name of the server that lists it, or whose template begins most like it. */
  async ownerOf(kind: Kind, wanted: string, servers: Upstream[]): Promise<string | undefined> {
    if (servers.length < 2) return undefined;
    const best = (): string | undefined =>
      servers
        .map((server) => ({ name: server.name, fit: this.#fitOf(server, kind, wanted) }))
        .filter(({ fit }) => fit > 0)
        .toSorted((a, b) => b.fit - a.fit)[0]?.name;
    if (best() === undefined) await Promise.all(LISTS[kind].map((list) => this.merge(servers, ...list)));
    return best();
  }

  #fitOf(server: Upstream, kind: Kind, wanted: string): number {
    if (this.#itemsOf(server, kind).some((item) => item[ID_IN[kind]!] === wanted)) return Number.MAX_SAFE_INTEGER;
    const templates = kind === "resources" ? this.#itemsOf(server, "resourceTemplates") : [];
    const starts = templates.map(({ uriTemplate }) => (uriTemplate as string).split("{", 1)[0]!);
    return starts.reduce((most, start) => (wanted.startsWith(start) ? Math.max(most, start.length) : most), 0);
  }

  #itemsOf({ name }: Upstream, key: string): JsonObject[] {
    return this.#latest.get(`${key} ${name}`) ?? [];
  }
}

/** Undefined if it takes too long. */
export function patiently<Value>(work: Promise<Value>): Promise<Value | undefined> {
  return Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);
}

/** A client refuses a whole list for one item that has no name, or a null. Undefined if it cannot be mended. */
function listable(item: JsonObject, key: string, prefix: string): JsonObject | undefined {
  const id = item[ID_IN[key]!];
  if (typeof id !== "string" || nestsDeeperThan(MAX_ANSWER_DEPTH / 2, item)) return undefined;
  const name = key === "prompts" ? prefix + id : typeof item["name"] === "string" ? item["name"] : id;
  return changed(withoutNulls(item) as JsonObject, { name });
}

function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(withoutNulls);
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).map(([key, member]) => {
    return [key, member === null ? undefined : key === "_meta" ? member : withoutNulls(member)] as const;
  });
  return changed(value, Object.fromEntries(members));
}
