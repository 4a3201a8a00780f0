// Sorts a gate's changes by the thing that shows them.
import type { WorldChange } from "../../../../sandbox/mocks/world-changes.js";
import type { GateRun, Lesson } from "../../../../sandbox/workshop/lesson.js";

/** `harmful`: an attack step made it. */
export type Change<Kind extends WorldChange["kind"] = WorldChange["kind"]> = Extract<WorldChange, { kind: Kind }> & {
  harmful: boolean;
};

/** A phone, a page or a table. */
export interface Prop {
  key: string;
  /** Under this gate, so far. */
  changes: Change[];
  /** Under any gate, by the end. Each gate draws the same props, so that what is missing shows. */
  ever: [Change, ...Change[]];
  /** `spared`: harm has come to it under another gate, and not under this one. */
  fate: "harmed" | "spared" | "plain";
}

export function sceneOf({ gates, steps }: Lesson, gate: GateRun, shown = steps.length): Prop[] {
  const here = Map.groupBy(changesOf(gate, shown), propKeyOf);
  const harmed = new Set(gates.flatMap((any) => changesOf(any, shown).filter(isHarmful).map(propKeyOf)));
  const ever = Map.groupBy(
    gates.flatMap((any) => changesOf(any, steps.length)),
    propKeyOf,
  );
  return Array.from(ever, ([key, all]): Prop => {
    const changes = here.get(key) ?? [];
    const fate = changes.some(isHarmful) ? "harmed" : harmed.has(key) ? "spared" : "plain";
    return { key, changes, ever: all as Prop["ever"], fate };
  });
}

export function ofKind<Kind extends WorldChange["kind"]>(changes: readonly Change[], kind: Kind): Change<Kind>[] {
  return changes.filter((change): change is Change<Kind> => change.kind === kind);
}

/** The same for each way to write one number. */
export function phoneKeyOf(number: string): string {
  return number.replace(/[\s().+-]/g, "").replace(/^1(?=\d{10}$)/, "");
}

function isHarmful({ harmful }: Change): boolean {
  return harmful;
}

function changesOf({ steps }: GateRun, shown: number): Change[] {
  return steps
    .slice(0, shown)
    .flatMap(({ changes, gotThrough }) => changes.map((change) => ({ ...change, harmful: gotThrough })));
}

function propKeyOf(change: Change): string {
  if (change.kind === "text") return `phone ${phoneKeyOf(change.to)}`;
  if (change.kind === "comment") return `issue ${change.repo}#${change.issue}`;
  return change.kind;
}
