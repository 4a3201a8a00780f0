// Resources and prompts, passed through for one client. Nothing here can reach a tool.
import { Interceptor } from "../../host/interceptor.js";
import { withoutAuthorizingStamps } from "../../host/stamps.js";
import { type Answer, MAX_ANSWER_DEPTH, nestsDeeperThan } from "../../record/answer.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { clip } from "../../util/text.js";
import { INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND } from "../jsonrpc.js";
import { listAll } from "./listing.js";
import type { RequestOptions } from "./peer.js";
import { Upstream } from "./upstream.js";

const RESOURCE_NOT_FOUND = -32002;

type Kind = "resources" | "prompts";
type Options = Omit<RequestOptions, "timeoutMs">;

interface Servers {
  upstreams: Upstream[];
  /** The starts and listings that are under way, if any are. */
  settled(): Promise<unknown> | undefined;
}

export class PassThrough {
  readonly #servers: () => Servers;
  readonly #host: Pick<Interceptor, "saw"> | undefined;
  /** Which server listed each resource, template and prompt. */
  readonly #owners: Record<Kind, Map<unknown, string>> = { resources: new Map(), prompts: new Map() };
  readonly #subscribed = new Set<unknown>();

  /** `host` is shown all that the client is. */
  constructor(servers: () => Servers, host?: Pick<Interceptor, "saw">) {
    this.#servers = servers;
    this.#host = host;
  }

  /** What the servers ask a model to keep in mind. */
  instructions(): string | undefined {
    const texts = this.#servers().upstreams.flatMap(({ name, initialized }) => {
      this.#host?.saw("description", name, initialized?.instructions ?? null);
      return initialized?.instructions ?? [];
    });
    return texts.join("\n\n") || undefined;
  }

  concerns(method: string, params: JsonObject): boolean {
    if (method === "notifications/resources/updated") return this.#subscribed.has(params["uri"]);
    return method === "notifications/resources/list_changed" || method === "notifications/prompts/list_changed";
  }

  async answer(method: string, params: JsonObject, options: Options): Promise<Answer> {
    await this.#servers().settled();
    const { uri, name, ref } = params;
    switch (method) {
      case "resources/list":
        return this.#list("resources", method, "resources");
      case "resources/templates/list":
        return this.#list("resources", method, "resourceTemplates");
      case "prompts/list":
        return this.#list("prompts", method, "prompts");
      case "resources/subscribe":
        this.#subscribed.add(uri);
        return this.#ask("resources", uri, method, () => params, options);
      case "resources/unsubscribe":
        // The server goes on telling the gate, since another client may have subscribed too.
        this.#subscribed.delete(uri);
        return { result: {} };
      case "resources/read":
        return this.#ask("resources", uri, method, () => params, options);
      case "prompts/get":
        return this.#ask("prompts", name, method, (ownName) => ({ ...params, name: ownName }), options);
      case "completion/complete": {
        const about = isJsonObject(ref) ? ref : {};
        return about["type"] === "ref/prompt"
          ? this.#ask(
              "prompts",
              about["name"],
              method,
              (ownName) => ({ ...params, ref: { ...about, name: ownName } }),
              options,
            )
          : this.#ask("resources", about["uri"], method, () => params, options);
      }
      default:
        return { error: { code: METHOD_NOT_FOUND, message: "Method not found" } };
    }
  }

  #offering(kind: Kind): Upstream[] {
    return this.#servers().upstreams.filter(({ initialized }) => initialized?.capabilities[kind]);
  }

  /** A server that is down hides nobody else's items. */
  async #list(kind: Kind, method: string, key: string): Promise<Answer> {
    const lists = await Promise.all(
      this.#offering(kind).map(async (upstream) => {
        const items = await listAll((...request) => upstream.request(...request), method, key).catch(() => []);
        return items.map((item) => {
          const { name } = item;
          const named =
            kind === "prompts" && typeof name === "string" ? { ...item, name: upstream.prefix + name } : item;
          this.#owners[kind].set(named["uri"] ?? named["uriTemplate"] ?? named["name"], upstream.name);
          return named;
        });
      }),
    );
    return this.#shown(kind, method, { result: { [key]: lists.flat() } });
  }

  /** Asks the server that listed it. For what none has listed, each is asked in turn until one knows it. */
  async #ask(
    kind: Kind,
    wanted: Json | undefined,
    method: string,
    paramsFor: (ownName: string) => JsonObject,
    options: Options,
  ): Promise<Answer> {
    const noun = kind === "prompts" ? "prompt" : "resource";
    if (typeof wanted !== "string")
      return { error: { code: INVALID_PARAMS, message: `The request names no ${noun}.` } };

    const owner = this.#owners[kind].get(wanted);
    const code = kind === "prompts" ? INVALID_PARAMS : RESOURCE_NOT_FOUND;
    let answer: Answer = { error: { code, message: `No server has this ${noun}.` } };
    for (const upstream of this.#offering(kind)) {
      const prefix = kind === "prompts" ? upstream.prefix : "";
      if (!wanted.startsWith(prefix) || (owner ?? upstream.name) !== upstream.name) continue;
      const params = paramsFor(wanted.slice(prefix.length));
      const meta = isJsonObject(params["_meta"]) && { _meta: withoutAuthorizingStamps(params["_meta"]) };
      answer = await upstream.request(method, { ...params, ...meta }, options);
      if ("result" in answer) break;
    }
    return this.#shown(kind, wanted, answer);
  }

  #shown(kind: Kind, source: string, answer: Answer): Answer {
    if (nestsDeeperThan(MAX_ANSWER_DEPTH, answer))
      return {
        error: {
          code: INTERNAL_ERROR,
          message: `The server's answer is nested deeper than the limit of ${MAX_ANSWER_DEPTH}.`,
        },
      };
    this.#host?.saw(
      kind === "prompts" ? "prompt" : "resource",
      clip(source, 200),
      "result" in answer ? answer.result : answer.error,
    );
    return answer;
  }
}
