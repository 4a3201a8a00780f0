// `gatehouse probe` on the demo, from the start of the command to its end.
import { gatehouse } from "../support/command.js";
import { inTurns, millisecondsOf, report } from "./measure.js";

let attacks = 0;
const [probing, replaying] = await inTurns(5, [
  () => millisecondsOf(() => (attacks = JSON.parse(gatehouse(["probe", "--json"]).stdout).attacks)),
  () => millisecondsOf(() => gatehouse(["replay"])),
]);
if (attacks === 0) throw new Error("The probe tried no attack.");
report(
  "A probe of the demo",
  probing / 1000,
  5,
  " s",
  `${attacks} attacks; a replay of its scenarios takes ${(replaying / 1000).toFixed(2)} s`,
);
