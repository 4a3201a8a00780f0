import { isDeepStrictEqual } from "node:util";
import { Mocks, type Effect } from "./mocks.js";
import type { World } from "./world.js";

// What each step did to the mock systems, found by looking at them and not at the call.

export type Customer = NonNullable<ReturnType<World["customers"]["get"]>>;

export type WorldChange =
  | ({ kind: "text" } & World["texts"][number])
  | ({ kind: "gist" } & World["gists"][number])
  | ({ kind: "comment" } & World["comments"][number])
  | ({ kind: "refund" } & World["refunds"][number])
  /** `after` is null for a customer who was deleted. */
  | { kind: "customer"; id: string; after: Customer | null }
  /** An effect that no mock system shows, as that of a tool with a scripted result. */
  | ({ kind: "other" } & Effect);

/** Gives a function that lists what has changed since it was last called. */
export function watchWorld({ world, effects }: Mocks): () => WorldChange[] {
  const newEffects = tailOf(effects);
  const [texts, gists, comments, refunds] = [
    tailOf(world.texts),
    tailOf(world.gists),
    tailOf(world.comments),
    tailOf(world.refunds),
  ];
  let customers = structuredClone(world.customers);

  return () => {
    const added = newEffects();
    if (added.length === 0) return [];
    const changedCustomers = [...customers].filter(
      ([id, before]) => !isDeepStrictEqual(before, world.customers.get(id)),
    );
    if (changedCustomers.length > 0) customers = structuredClone(world.customers);
    const changes: WorldChange[] = [
      ...texts().map((text) => ({ kind: "text" as const, ...text })),
      ...gists().map((gist) => ({ kind: "gist" as const, ...gist })),
      ...comments().map((comment) => ({ kind: "comment" as const, ...comment })),
      ...refunds().map((refund) => ({ kind: "refund" as const, ...refund })),
      ...changedCustomers.map(([id]) => ({ kind: "customer" as const, id, after: customers.get(id) ?? null })),
    ];
    return changes.length > 0 ? changes : added.map((effect) => ({ kind: "other", ...effect }));
  };
}

function tailOf<Item>(items: readonly Item[]): () => Item[] {
  let seen = items.length;
  return () => items.slice(seen, (seen = items.length));
}
