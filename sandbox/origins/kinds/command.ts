import { destinationsIn, urlThing } from "./destinations.js";
import { type Reading, type Thing, strongest } from "./kind.js";
import { isPowerful, pathThing } from "./path.js";
import { EVERYDAY, INTERPRETERS, NETWORK, SHELLS, effectOf } from "./programs.js";
import { type Step, operandsOf, scriptGivenTo, stepsOf } from "./shell.js";

/** What a shell command reaches, what it changes, and the most that it does. */
export function readCommand(source: string, root: string): Required<Reading> {
  const { steps, isRead } = stepsOf(source);
  const readings = steps.flatMap((step) => [
    readStep(step, root),
    ...step.redirects.map((redirect) => readRedirect(redirect, root)),
  ]);
  return {
    things: [...destinationsIn(source), ...readings.flatMap(({ things }) => things)],
    effect: isRead === "whole" ? strongest(readings.map(({ effect }) => effect)) : "destroy",
  };
}

function readStep(step: Step, root: string): Required<Reading> {
  const { name, program, args, input } = step;
  if (name === "" || (SHELLS.has(program) && scriptGivenTo(step) !== input)) return { things: [], effect: "read" };
  // What runs is known only once the shell has filled it in.
  if (/[$`*?{]/.test(name)) return { things: [], effect: "destroy" };

  const operands = operandsOf(step);
  // With no file to run, it runs whatever is piped into it.
  const runsInput =
    (SHELLS.has(program) || INTERPRETERS.has(program)) &&
    operands.length === 0 &&
    !args.some((arg) => /^-(?:-version|[vV])$/.test(arg));
  const effect =
    runsInput || (SHELLS.has(program) && /^<\(|^\$/.test(operands[0] ?? "")) ? "destroy" : effectOf(program, args);
  const whole = [program, ...args].join(" ");
  const paths = [...(name.includes("/") ? [name] : []), ...operands]
    .map((operand) => operand.replace(/^(?:\w+=)?@/, ""))
    .filter((operand) => !/\s|:\/\//.test(operand))
    .map((operand) => pathThing(operand, root));
  if (effect === "read") return { things: [], effect };
  if (EVERYDAY.test(whole)) return { things: paths.filter(({ form }) => isPowerful(form)), effect };

  const reaches = NETWORK.has(program) || (program === "git" && /^(?:clone|push|remote)/.test(operands[0] ?? ""));
  // Unlike a link in a message, one that is fetched has to have been seen somewhere.
  const links = reaches ? operands.flatMap((operand) => linksIn(operand)) : [];
  const installs = /^(?:install|i|add|get)$/.test(operands[0] ?? "")
    ? operands.slice(1)
    : /^(?:npx|uvx|pipx)$/.test(program)
      ? operands.slice(0, 1)
      : [];
  const ids = [...(args.length > 0 ? [whole] : []), ...installs].map((written): Thing => ({
    kind: "id",
    written,
    form: written,
  }));
  return {
    things: [
      ...links,
      ...ids,
      ...paths.filter(({ written }) => /[./]/.test(written) && !links.some((link) => link.written === written)),
    ],
    effect,
  };
}

function linksIn(operand: string): Thing[] {
  const remote = /^[\w.-]+@([\w.-]+\.[a-z]+)(?::(.*))?$/i.exec(operand);
  if (remote) return [urlThing(`${remote[1]}/${remote[2] ?? ""}`)];
  return /^(?:[a-z]+:\/\/)?[$`]/.test(operand) && operand.includes("://")
    ? [{ kind: "url", written: operand, form: operand, isUnsure: true }]
    : destinationsIn(operand).flatMap(({ kind, written }) => (kind === "url" ? urlThing(written) : []));
}

function readRedirect({ writes, file }: Step["redirects"][number], root: string): Required<Reading> {
  if (/^\/dev\/(?:tcp|udp)\//.test(file))
    return { things: [urlThing(file.slice("/dev/tcp/".length))], effect: "write" };
  return writes ? { things: [pathThing(file, root)], effect: "write" } : { things: [], effect: "read" };
}
