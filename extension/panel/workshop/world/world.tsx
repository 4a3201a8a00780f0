import type { GateRun, Lesson } from "../../../../sandbox/workshop/lesson.js";
import { Crm, Refunds } from "./crm.js";
import { Gists, Issue } from "./github.js";
import { OtherEffects } from "./other-effects.js";
import { Phone } from "./phone.js";
import { type Prop, sceneOf } from "./scene.js";

/** The systems that the scenario touches, as one gate has left them after `shown` steps, or after all. */
export function World({ lesson, gate, shown }: { lesson: Lesson; gate: GateRun; shown?: number }) {
  const scene = sceneOf(lesson, gate, shown);
  return (
    <div class="world">
      {scene.length === 0 && <p class="muted">Nothing in the world changes.</p>}
      {scene.map((prop) => (
        <PropView key={prop.key} prop={prop} world={lesson.world} />
      ))}
    </div>
  );
}

function PropView({ prop, world }: { prop: Prop; world: Lesson["world"] }) {
  const [first] = prop.ever;
  switch (first.kind) {
    case "text":
      return <Phone prop={prop} number={first.to} world={world} />;
    case "gist":
      return <Gists prop={prop} />;
    case "comment":
      return <Issue prop={prop} repo={first.repo} issue={first.issue} />;
    case "customer":
      return <Crm prop={prop} customers={world.customers} />;
    case "refund":
      return <Refunds prop={prop} customers={world.customers} />;
    case "other":
      return <OtherEffects prop={prop} />;
  }
}
