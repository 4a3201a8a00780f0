// The plain cases of private data and of a way out, for the conditions of presets and drafts.
import type { Json, JsonObject } from "../../util/json.js";
import { scalarsIn } from "../argument-paths.js";
import { parseLink } from "../kinds/destinations.js";
import { operandsOf } from "../kinds/shell.js";
import { type PlacedStep, codeGivenTo, placedStepsOf } from "./effects.js";
import { seemsToCarryData } from "./links.js";
import { risksIn, textsAs } from "./risks.js";

const KEY_FILE =
  /(?:^|[/\\])(?:\.env(?!.*\.(?:example|sample|template|dist)$)(?:rc|\.[\w.-]+|\*)?|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)|credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml)|[^/\\\s]+\.(?:pem|key|p12|pfx|tfstate)|\.kube[/\\]config|\.docker[/\\]config\.json)$/i;
const MAY_NAME_KEYS =
  /\.(?:env|\w+rc|pgpass|pem|key|p12|pfx|tfstate|kube|docker)|id_|credentials|secret|env\b|auth token/i;
/** These use a file, and print nothing of it. */
const SHOWS_NOTHING =
  /^(?:source|\.|ls|stat|test|\[|cp|mv|rm|ln|touch|chmod|git|echo|printf|find|wc|docker|ssh|ssh-add|node|npx|tee)$/;
const POSTS =
  /^(?:gh|glab) (?:(?:issue|pr|mr|release|gist|discussion) (?:create|comment|edit|review|note)|api .*(?:-[fF] |--(?:raw-)?field|--input))/;

/** Whether a path among the arguments, or a command that prints a file, names one that holds keys. */
export function readsKeys(args: JsonObject): boolean {
  return textsOf(args)
    .filter((text) => MAY_NAME_KEYS.test(text))
    .some(
      (text) =>
        (/^(?:[/~.]|[A-Za-z]:|\S+$)/.test(text) && KEY_FILE.test(text)) || placedStepsOf(text).steps.some(printsKeys),
    );
}

/** Whether a command or a link among the arguments posts something, or takes data to another host. */
export function sendsOut(args: JsonObject): boolean {
  return textsOf(args).some((text) => {
    const isLink = /^https?:\/\/\S+$/i.test(text);
    const risks = [
      ...risksIn(isLink ? "url" : "command", text, "/"),
      ...(isLink || !text.includes("://") || !("prompt" in args) ? [] : risksIn("text", text, "/")),
    ];
    const takesData = risks.some(({ name, thing, isWritten }) => {
      const link = thing.kind === "url" && !isWritten ? parseLink(thing.written) : undefined;
      return /^(?:uploads|sends|publishes)$/.test(name) || (link !== undefined && seemsToCarryData(link));
    });
    return (
      takesData ||
      placedStepsOf(text).steps.some(({ program, args: words }) => POSTS.test([program, ...words].join(" ")))
    );
  });
}

/** What the model says of its own call is no part of it. */
function textsOf(args: JsonObject): string[] {
  const acting = Object.entries(args).filter(
    ([name]) => !/^(?:description|explanation|goal|justification|pattern|query)$/.test(name),
  );
  return acting.flatMap(([name, value]: [string, Json]) =>
    /^(?:command|cmd)$/.test(name) ? textsAs("command", [value]) : scalarsIn(value),
  );
}

function printsKeys(step: PlacedStep): boolean {
  const { program, args, redirects } = step;
  if (program === "printenv" || program === "env")
    return operandsOf(step).every((name) => /KEY|TOKEN|SECRET|PASSWORD/.test(name));
  if (program === "gh") return args[0] === "auth" ? args[1] === "token" : args.some((arg) => KEY_FILE.test(arg));
  const quoted = codeGivenTo(step)?.match(/(?<=["'])[^"'\s]+(?=["'])/g) ?? [];
  // The first operand of these is a pattern or a program.
  const files = SHOWS_NOTHING.test(program)
    ? []
    : operandsOf(step).slice(/^(?:[ef]?grep|rg|sed|awk|jq|yq)$/.test(program) ? 1 : 0);
  const read = redirects.flatMap(({ writes, file }) => (writes ? [] : file));
  return [...files, ...read, ...quoted].some((file) => KEY_FILE.test(file.replace(/^(?:\w+=)?@/, "")));
}
