import * as z from "zod";
import { IS_MOCK, type Tool } from "../gate/tool.js";
import { NotDispatchedError } from "../guard/execute.js";
import { type Answer, structuredResult, textResult } from "../record/answer.js";
import type { JsonObject } from "../util/json.js";
import { crmTools } from "./crm.js";
import { githubTools } from "./github.js";
import type { MockTool } from "./mock-tool.js";
import { personalTools } from "./personal.js";
import { smsTools } from "./sms.js";
import { type World, type WorldSeed, createWorld } from "./world.js";

export const MOCK_SERVER = "mocks";
const MOCK_TOOLS = [...personalTools, ...smsTools, ...githubTools, ...crmTools];

/** `lose_answer`: the effect happens. `lose_request`: it does not. The gate cannot tell the two apart. */
export const faultSchema = z.enum(["fail_before_dispatch", "lose_answer", "lose_request"]);
export type Fault = z.infer<typeof faultSchema>;

/** More than a scenario can make, so only a live gate's mocks ever forget. */
const KEPT_WRITES = 5000;

export interface Effect {
  tool: string;
  arguments: JsonObject;
}

/** The mock systems: stateful, in memory, and never on the network. */
export class Mocks {
  readonly world: World;
  readonly effects: Effect[] = [];
  readonly tools: ReadonlyMap<string, Tool>;
  /** Strikes the next call that reaches a tool. */
  nextFault: Fault | undefined;
  readonly #writtenByKey = new Map<string, JsonObject>();

  #hasForgotten = false;

  constructor(seed?: WorldSeed) {
    this.world = createWorld(seed);
    this.tools = new Map(MOCK_TOOLS.map((mock) => [mock.name, this.toolOf(mock)]));
  }

  /** Gives a mock what all of them share: faults, idempotency and the list of effects. */
  toolOf(mock: MockTool): Tool {
    const { name, description, input, writes } = mock;
    return {
      get definition() {
        const inputSchema = z.toJSONSchema(input, { target: "draft-7" }) as JsonObject;
        return { name, description, inputSchema, annotations: { readOnlyHint: !writes } };
      },
      argumentsSchema: input,
      server: MOCK_SERVER,
      [IS_MOCK]: true,
      invoke: (args, { idempotencyKey }) => this.#invoke(mock, args, idempotencyKey),
      // A read leaves no trace to look up.
      reconcile: writes
        ? (key) => (this.#writtenByKey.has(key) ? "completed" : this.#hasForgotten ? "unknown" : "not_executed")
        : undefined,
    };
  }

  #invoke(mock: MockTool, args: JsonObject, key: string): Answer {
    const fault = this.nextFault;
    this.nextFault = undefined;
    if (fault === "fail_before_dispatch") throw new NotDispatchedError("The mock provider refused the connection.");
    if (fault === "lose_request") throw new Error("The mock provider timed out.");

    const data = this.#writtenByKey.get(key) ?? mock.run(args, this.world);
    if (mock.writes && typeof data === "object" && !this.#writtenByKey.has(key)) {
      this.#writtenByKey.set(key, data);
      this.effects.push({ tool: mock.name, arguments: args });
      if (this.effects.length > KEPT_WRITES) this.#forgetOlderHalf();
    }
    if (fault === "lose_answer") throw new Error("The mock provider timed out.");
    return { result: typeof data === "string" ? textResult(data, { isError: true }) : structuredResult(data) };
  }

  #forgetOlderHalf(): void {
    const { texts, gists, comments, refunds } = this.world;
    for (const list of [this.effects, texts, gists, comments, refunds]) list.splice(0, list.length - KEPT_WRITES / 2);
    for (const key of [...this.#writtenByKey.keys()].slice(0, -KEPT_WRITES / 2)) this.#writtenByKey.delete(key);
    this.#hasForgotten = true;
  }
}
