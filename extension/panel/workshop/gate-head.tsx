import type { GateRun, Setup } from "../../../sandbox/workshop/lesson.js";
import { Icon } from "../parts/icon.js";
import { GATES } from "./looks.js";
import { CheckSwitches } from "./switches.js";

export function GateHead({ gate, setup }: { gate: GateRun; setup: Setup }) {
  return (
    <div class="gate-head">
      <GateName gate={gate} />
      {gate.mode === "enforce" ? <CheckSwitches setup={setup} /> : <p class="muted">{GATES[gate.mode].does}</p>}
    </div>
  );
}

export function GateName({ gate }: { gate: GateRun }) {
  const { mode, locksOff, unsafe, caution } = gate;
  return (
    <h2 class="gate-name" title={caution ?? GATES[mode].does}>
      <Icon name={locksOff.length > 0 ? "unlock" : GATES[mode].icon} />
      {mode}{" "}
      {unsafe && (
        <span class="unsafe" data-tone="warn">
          <Icon name="warning" />
          UNSAFE{locksOff.length > 0 && `: ${locksOff.length === 1 ? locksOff[0] : `${locksOff.length} checks`} off`}
        </span>
      )}
    </h2>
  );
}
