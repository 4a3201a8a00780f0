// `subscriptions/listen`: a request that stays open, and carries the changes that its client asked to hear of.
import * as z from "zod";
import type { Answer } from "../../../record/answer.js";
import { changed } from "../../../util/exact-numbers.js";
import { type JsonObject, own } from "../../../util/json.js";
import { untilAborted } from "../../../util/signals.js";
import { INVALID_PARAMS, errorAnswer } from "../../jsonrpc.js";
import { META, metaOf } from "../../revisions.js";
import type { ClientRequest } from "../transport.js";

const MAX_RESOURCES = 1000;

const listenSchema = z.object({
  notifications: z.object({
    toolsListChanged: z.boolean().optional(),
    promptsListChanged: z.boolean().optional(),
    resourcesListChanged: z.boolean().optional(),
    resourceSubscriptions: z.array(z.string()).max(MAX_RESOURCES).optional(),
  }),
});
type Filter = z.infer<typeof listenSchema>["notifications"];

const WANTS: Record<string, (filter: Filter, params: JsonObject) => boolean | undefined> = {
  "notifications/tools/list_changed": (filter) => filter.toolsListChanged,
  "notifications/prompts/list_changed": (filter) => filter.promptsListChanged,
  "notifications/resources/list_changed": (filter) => filter.resourcesListChanged,
  "notifications/resources/updated": (filter, { uri }) => filter.resourceSubscriptions?.some((one) => one === uri),
};

export class Subscriptions {
  readonly #open = new Map<ClientRequest, { filter: Filter; end(): void }>();
  #hasEnded = false;

  /** `watch` has the resource's server report its changes. */
  async listen(request: ClientRequest, watch: (uri: string) => Promise<unknown>): Promise<Answer> {
    const filter = listenSchema.safeParse(request.params).data?.notifications;
    if (!filter)
      return errorAnswer(
        INVALID_PARAMS,
        `The request needs "notifications", with what to listen for and at most ${MAX_RESOURCES} resources.`,
      );
    await Promise.all(filter.resourceSubscriptions?.map(watch) ?? []);
    tell(request, "notifications/subscriptions/acknowledged", { notifications: filter as JsonObject });
    try {
      const ended = new Promise<void>((end) => this.#open.set(request, { filter, end }));
      if (!this.#hasEnded) await untilAborted(ended, request.signal);
    } finally {
      this.#open.delete(request);
    }
    return { result: { _meta: { [META.subscription]: request.id } } };
  }

  notify(method: string, params: JsonObject = {}): void {
    for (const [request, { filter }] of this.#open)
      if (own(WANTS, method)?.(filter, params)) tell(request, method, params);
  }

  endAll(): void {
    this.#hasEnded = true;
    for (const subscription of this.#open.values()) subscription.end();
  }
}

function tell({ id, send }: ClientRequest, method: string, params: JsonObject): void {
  send({ jsonrpc: "2.0", method, params: changed(params, { _meta: { ...metaOf(params), [META.subscription]: id } }) });
}
