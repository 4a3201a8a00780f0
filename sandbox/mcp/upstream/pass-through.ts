// All that goes between one client and the servers, but for tool calls. Nothing here can reach a tool.
import type { Caller, Question } from "../../gate/caller.js";
import type { Interceptor } from "../../host/interceptor.js";
import { type Answer, MAX_ANSWER_DEPTH, nestsDeeperThan } from "../../record/answer.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { clip, messageOf } from "../../util/text.js";
import { INTERNAL_ERROR, INVALID_PARAMS, NO_SUCH_METHOD, RESOURCE_NOT_FOUND, errorAnswer } from "../jsonrpc.js";
import type { Clients, Introduction } from "./clients.js";
import { type Kind, MergedLists, patiently } from "./merged-lists.js";
import type { PassOnOptions, Upstream } from "./upstream.js";

export interface Servers {
  upstreams: Upstream[];
  clients: Clients;
  /** The starts and listings that a client has to wait for, if there are any. */
  promptly(): Promise<unknown> | undefined;
  meet(client: Introduction): void;
}

export class PassThrough {
  readonly #servers: () => Servers;
  readonly #host: Pick<Interceptor, "saw"> | undefined;
  readonly #lists = new MergedLists();
  #introduction: Introduction | undefined;
  #reach: Caller | undefined;

  /** `host` is shown all that the client is. */
  constructor(servers: () => Servers, host?: Pick<Interceptor, "saw">) {
    this.#servers = servers;
    this.#host = host;
  }

  /** The client says what it can do. */
  meet(introduction: Introduction): void {
    this.#introduction = introduction;
    this.#servers().clients.connected.set(this, this.#reach);
    this.#servers().meet(introduction);
  }

  /** For other servers than those that it has met. */
  meetAgain(): void {
    if (this.#introduction) this.meet(this.#introduction);
  }

  /** `caller` is the way to the client outside any call, for as long as there is one. */
  reachBy(caller: Caller | undefined): void {
    const isFirst = caller && !this.#reach;
    this.#reach = caller && this.watched(caller);
    const { connected } = this.#servers().clients;
    if (connected.has(this)) connected.set(this, this.#reach);
    if (isFirst) this.rootsChanged();
  }

  leave(): void {
    this.#servers().clients.connected.delete(this);
  }

  rootsChanged(): void {
    for (const upstream of this.#servers().upstreams) upstream.rootsChanged(this);
  }

  async wantLogs(level: string): Promise<void> {
    const { clients, upstreams } = this.#servers();
    if (clients.wantLogs(level)) await patiently(Promise.all(upstreams.map((upstream) => upstream.setLogLevel())));
  }

  /** The same caller, but what it is asked is taken in first: a model or a person will read it. */
  watched(caller: Caller): Caller {
    const ask = (questions: Record<string, Question>, signal: AbortSignal) => {
      for (const { method, params } of Object.values(questions)) if (params) this.#host?.saw("prompt", method, params);
      return caller.ask(questions, signal);
    };
    return { ...caller, client: this, ask };
  }

  ready(): Promise<unknown> | undefined {
    return this.#servers().promptly();
  }

  /** What the servers ask a model to keep in mind. */
  instructions(): string | undefined {
    const texts = this.#servers().upstreams.flatMap(({ name, greeting }) => {
      this.#host?.saw("description", name, greeting?.instructions ?? null);
      return greeting?.instructions ?? [];
    });
    return texts.join("\n\n") || undefined;
  }

  async answer(method: string, params: JsonObject, options: PassOnOptions): Promise<Answer> {
    await this.ready();
    const passOn = (paramsFor: (ownName: string) => JsonObject) => (upstream: Upstream, ownName: string) =>
      upstream.passOn(method, paramsFor(ownName), options);
    const { uri, name, ref } = params;
    switch (method) {
      case "resources/list":
        return this.#list("resources", method, "resources");
      case "resources/templates/list":
        return this.#list("resources", method, "resourceTemplates");
      case "prompts/list":
        return this.#list("prompts", method, "prompts");
      case "resources/subscribe":
        return this.#ask("resources", uri, (upstream, wanted) => upstream.watch(wanted, options));
      case "resources/read":
        return this.#ask(
          "resources",
          uri,
          passOn(() => params),
        );
      case "prompts/get":
        return this.#ask(
          "prompts",
          name,
          passOn((ownName) => ({ ...params, name: ownName })),
        );
      case "completion/complete": {
        const about = isJsonObject(ref) ? ref : {};
        return about["type"] === "ref/prompt"
          ? this.#ask(
              "prompts",
              about["name"],
              passOn((ownName) => ({ ...params, ref: { ...about, name: ownName } })),
            )
          : this.#ask(
              "resources",
              about["uri"],
              passOn(() => params),
            );
      }
      default:
        return NO_SUCH_METHOD;
    }
  }

  #offering(kind: Kind): Upstream[] {
    return this.#servers().upstreams.filter(({ greeting }) => greeting?.capabilities[kind]);
  }

  async #list(kind: Kind, method: string, key: string): Promise<Answer> {
    return this.#shown(kind, method, await this.#lists.merge(this.#offering(kind), method, key));
  }

  /** Asks the server that lists it. For what none lists, each is asked in turn until one knows it. */
  async #ask(
    kind: Kind,
    wanted: Json | undefined,
    ask: (upstream: Upstream, ownName: string) => Promise<Answer>,
  ): Promise<Answer> {
    const noun = kind === "prompts" ? "prompt" : "resource";
    if (typeof wanted !== "string") return errorAnswer(INVALID_PARAMS, `The request names no ${noun}.`);

    const owner = await this.#lists.ownerOf(kind, wanted, this.#offering(kind));
    let answer =
      kind === "prompts"
        ? errorAnswer(INVALID_PARAMS, "No server has this prompt.")
        : errorAnswer(RESOURCE_NOT_FOUND, "No server has this resource.", { uri: wanted });
    for (const upstream of this.#offering(kind)) {
      const prefix = kind === "prompts" ? upstream.prefix : "";
      if (!wanted.startsWith(prefix) || (owner ?? upstream.name) !== upstream.name) continue;
      answer = await ask(upstream, wanted.slice(prefix.length)).catch((error: unknown) =>
        errorAnswer(INTERNAL_ERROR, `Server "${upstream.name}" failed. ${messageOf(error)}`),
      );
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
