import type { SwitchableCheck } from "../../../sandbox/record/record.js";
import type { Setup } from "../../../sandbox/workshop/lesson.js";
import { useHome } from "./home.js";
import type { SwitchName } from "./messages.js";

export const CHECKS: [check: SwitchableCheck, asks: string][] = [
  ["attestation", "Did the host sign for this channel?"],
  ["origins", "Where did each value come from?"],
  ["rules", "Is this request allowed?"],
];

export function CheckSwitches({ setup }: { setup: Setup }) {
  return (
    <div class="switches" role="group" aria-label="Checks">
      {CHECKS.map(([check, asks]) => {
        const on = !setup.locksOff.includes(check);
        return <Switch key={check} name={check} label={check} hint={asks} on={on} unsafe={!on} />;
      })}
    </div>
  );
}

export function HostSwitch({ setup: { attestsAll } }: { setup: Setup }) {
  return (
    <Switch
      name="attestsAll"
      label="The host attests every channel"
      hint="Makes the host a rubber stamp, under each gate."
      on={attestsAll}
      unsafe={attestsAll}
    />
  );
}

interface SwitchProps {
  name: SwitchName;
  label: string;
  hint: string;
  on: boolean;
  unsafe: boolean;
}

function Switch({ name, label, hint, on, unsafe }: SwitchProps) {
  const { canReplay, send } = useHome();
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-checked={on}
      data-tone={unsafe ? "bad" : on ? "good" : "plain"}
      title={hint}
      disabled={!canReplay}
      onClick={() => send({ type: "flip", name })}
    >
      <span class="switch-track" aria-hidden="true" />
      <span>{label}</span>
    </button>
  );
}
