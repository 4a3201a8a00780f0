// The tools of one server, as it lists them, with the bindings checked against them.
import { readPins } from "../config/pins.js";
import type { Tool, ToolContext, ToolDefinition } from "../gate/tool.js";
import { NotDispatchedError } from "../guard/execute.js";
import { listTools } from "../mcp/upstream/listing.js";
import { MOCK_SERVER, Mocks } from "../mocks/mocks.js";
import { type ToolSource, toolOf, withMisfitsMarked } from "../runtime/attach-servers.js";
import { type Tools, publishedTools, realName, toolsOf } from "../runtime/tools.js";
import type { JsonObject } from "../util/json.js";
import { unlessBroken } from "../yaml/problem.js";
import type { SharedGate } from "./shared-gate.js";
import type { Tap, TappedRequest } from "./tap.js";

/** `request` is the client's call, whose id and sender the tool's handler is given. */
type CallContext = ToolContext & { request: TappedRequest };

export class ServerTools {
  readonly #shared: SharedGate;
  readonly #tap: Tap;
  readonly #source: ToolSource;
  #definitions: ToolDefinition[] = [];
  #all: Tools = new Map();
  /** How often the server has said that its tools have changed, and what that count was at the last listing. */
  #changes = 0;
  #listedAt = -1;

  constructor(shared: SharedGate, tap: Tap) {
    this.#shared = shared;
    this.#tap = tap;
    this.#source = {
      // The mocks' descriptions are trusted, and no server may be taken for them.
      name: shared.name === MOCK_SERVER ? `${MOCK_SERVER} (own)` : shared.name,
      prefix: "",
      call: (definition, args, context) => this.#call(definition, args, context as CallContext),
    };
  }

  get all(): Tools {
    return this.#all;
  }

  get published(): ToolDefinition[] {
    return publishedTools(this.#shared.config, this.#all, { enforced: !this.#shared.auditOnly });
  }

  changed(): void {
    this.#changes++;
  }

  /** So that a call is judged by what its tool is now. A person may have accepted a definition meanwhile. */
  async readyFor(name: unknown, request: TappedRequest): Promise<void> {
    const tool = typeof name === "string" ? this.#all.get(realName(this.#all, name)) : undefined;
    if (this.#listedAt !== this.#changes || !tool || tool.definitionChange) await this.list(request);
  }

  async list({ extra }: TappedRequest): Promise<void> {
    const shared = this.#shared;
    const changes = this.#changes;
    const listed = await listTools(
      (method, params) => this.#tap.ask({ method, params, extra }),
      (text) => shared.warn(`warning: ${text}`),
    );
    this.#definitions = listed.map((definition) => shared.known(definition));
    const provided = new Map(this.#definitions.map((one) => [one.name, toolOf(this.#source, one)]));
    const pins = unlessBroken(() => readPins(shared.config.file)) ?? shared.config.pins;
    const { config, problems } = withMisfitsMarked({ ...shared.config, provided, pins }, false);
    shared.report(problems);
    for (const name of provided.keys()) {
      const server = config.bindings.get(name)?.entry.server;
      if (server !== undefined && server !== this.#source.name)
        shared.warn(
          `${name} is bound to the server "${server}", and this one is "${shared.name}". Pass name: "${server}" to gateServer.`,
        );
    }
    this.#all = toolsOf(config, new Mocks());
    this.#listedAt = changes;
  }

  toolFor(name: string, request: TappedRequest): Tool | undefined {
    const tool = this.#all.get(name);
    return tool && { ...tool, invoke: (args, context) => tool.invoke(args, { ...context, request } as CallContext) };
  }

  /** `definition` is the one that the call was judged by. */
  async #call(definition: ToolDefinition, args: JsonObject, { meta, request }: CallContext) {
    // A listing that fails leaves the count behind, and the call is not sent.
    if (this.#listedAt !== this.#changes) await this.list(request).catch(() => {});
    if (this.#listedAt !== this.#changes || !this.#definitions.includes(definition))
      throw new NotDispatchedError("The tool's definition changed after the call was decided.");
    const params = { name: definition.name, arguments: args, ...(Object.keys(meta).length > 0 && { _meta: meta }) };
    return this.#tap.ask({ ...request, params });
  }
}
