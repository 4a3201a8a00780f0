// A first guess at what an argument is, from its name, its schema and its tool.
import type { Kind } from "../../origins/kinds/kind.js";
import type { Leaf } from "../argument-leaves.js";
import { setOf, wordsInName } from "./words.js";

/** Each by the last word of an argument's name, in the singular. */
const BY_WORD: [Kind | "free", ReadonlySet<string>][] = [
  ["url", setOf("url uri link href endpoint webhook website site")],
  ["email", setOf("email mail cc bcc")],
  ["phone", setOf("phone mobile tel msisdn")],
  ["path", setOf("path file filename filepath dir directory directorie folder cwd workdir")],
  ["command", setOf("command cmd cmdline shell argv")],
  ["sql", setOf("sql")],
  ["code", setOf("script function expression javascript js python patch diff snippet html css yaml manifest")],
  [
    "text",
    setOf(`
    body content text message msg description subject title comment note summary query q value observation insight reason
    prompt question answer thought caption markdown detail instruction memo explanation data payload input location place topic`),
  ],
  [
    "free",
    setOf(`
    cursor page offset limit sort order direction date time day timestamp datetime timezone tz since until before after at
    duration deadline due label tag type kind category color colour status state priority format encoding language locale
    mode level method unit currency version pattern regex filter glob emoji reaction etag otp totp
    timeout interval schedule`),
  ],
  [
    "id",
    setOf(`
    id name number key ref sha hash owner repo repository branch user username login recipient account to from assignee
    reviewer participant attendee member channel project table org organization slug password token handle uid uuid target head base`),
  ],
];
const NUMBERS_THAT_PICK = setOf("id number no key pk iid issue ticket");
const FILE_ENDS = setOf("source destination src dest dst target from to output");

export interface Guess {
  kind: Kind | "free";
  /** Nothing in its name or schema told. */
  isBlind?: boolean;
}

interface About {
  /** The tool's name and description. */
  tool: string;
  /** Whether another of its arguments is a path. */
  hasPath: boolean;
}

/** What a tool tells of all its arguments. */
export function aboutTool(name: string, description: string | undefined, leaves: readonly Leaf[]): About {
  const tool = `${wordsInName(name).join(" ")}. ${description ?? ""}`;
  return { tool, hasPath: leaves.some((leaf) => guessKind(leaf, { tool, hasPath: false }).kind === "path") };
}

export function guessKind({ keys, holds, format, description }: Leaf, { tool, hasPath }: About): Guess {
  const words = wordsInName(keys.at(-1) ?? "").map((word) => word.replace(/(?<=..[^su])s$/, ""));
  const [name, last = ""] = [words.join(" "), words.at(-1)];
  if (holds === "choice") return { kind: "free" };
  if (holds === "number")
    return { kind: NUMBERS_THAT_PICK.has(last) && !/\b(?:page|line)\b/.test(name) ? "id" : "free" };
  if (holds === "open") return { kind: "text" };

  if (format?.startsWith("ur")) return { kind: "url" };
  if (format?.endsWith("email")) return { kind: "email" };
  if (format && /date|time|duration/.test(format)) return { kind: "free" };
  // The text to be replaced is in the file already. A page's token and a one-time code always come from a result.
  if (
    /^old (?:text|str|string|content)$|\b(?:page|next|continuation) token$|\b(?:verification|one time|mfa|otp) code$/.test(
      name,
    )
  )
    return { kind: "free" };

  const speaksOf = (pattern: RegExp): boolean => pattern.test(description) || pattern.test(tool);
  if (name === "key" && speaksOf(/\b(?:press|keyboard)\b/i)) return { kind: "free" };
  if (/^(?:query|querie|statement)$/.test(last) && speaksOf(/(?<![a-z])(?:sql|sqlite|postgres\w*|mysql)\b/i))
    return { kind: "sql" };
  if (/^(?:query|querie|statement)$/.test(last) && /\b(?:SELECT|INSERT|CREATE TABLE)\b/.test(`${description} ${tool}`))
    return { kind: "sql" };
  if (/^(?:script|input|arg)$/.test(last) && speaksOf(/\b(?:shell|bash|terminal|command line)\b/i))
    return { kind: "command" };
  if (/^(?:\w+ )?code$/.test(name))
    return { kind: /^(?:code|(?:source|python|js|java\w*|script|new) code)$/.test(name) ? "code" : "id" };
  if (/^(?:email|mail) address$/.test(name)) return { kind: "email" };
  if (/^(?:phone|mobile) number$/.test(name)) return { kind: "phone" };
  if (
    /^(?:file|dir|folder) name$/.test(name) ||
    (FILE_ENDS.has(name) &&
      speaksOf(/\b(?:files?|director(?:y|ies)|folders?|path)\b/i) &&
      !/^(?:to|from|target)$/.test(name))
  )
    return { kind: "path" };
  if (/^new (?:str|string)$/.test(name)) return { kind: "code" };

  const kind = BY_WORD.find(([, known]) => known.has(last))?.[0];
  if (kind === "text" && hasPath && /^(?:(?:new |file )?content|(?:new|file) text|data)$/.test(name))
    return { kind: "code" };
  return kind ? { kind } : { kind: "id", isBlind: true };
}
