// Spellings that a browser or a person reads through. They are removed to recognise a value, and never to trust one.
import { decodeHTML } from "entities/decode";

/** Each step of `undisguisedLines` needs one of these, or something that an earlier step has made of one. */
const SIGN_OF_DISGUISE =
  /[^\0-~]|&[#a-z]|%[\da-f]{2}|\\[xu.]|["'`] ?\+ ?["'`]|hxxp| dot |[[({] ?(?:[.@]|dot|at) ?[\])}]/gi;
const bracketed = (word: string): string => String.raw` ?[[({] ?(?:${word}) ?[\])}] ?`;
const DOT = new RegExp(String.raw`${bracketed("\\.|dot")}| dot (?<=[\p{L}\d] dot )(?=[\p{L}\d])|\u3002|\\\.`, "giu");
const AT = new RegExp(bracketed("@|at"), "gi");
/** Lines this close together are read in one go. */
const NEAR = 200;

export interface Disguise {
  start: number;
  end: number;
  plain: string;
}

export function undisguised(text: string, disguises = disguisesIn(text)): string {
  let [plain, at] = ["", 0];
  for (const disguise of disguises)
    [plain, at] = [plain + text.slice(at, disguise.start) + disguise.plain, disguise.end];
  return plain + text.slice(at);
}

/** The runs of lines that read as something else. No disguise reaches across a line break, and most lines have none. */
export function disguisesIn(text: string): Disguise[] {
  const suspects: [start: number, end: number][] = [];
  SIGN_OF_DISGUISE.lastIndex = 0;
  for (let sign; (sign = SIGN_OF_DISGUISE.exec(text));) {
    const start = text.lastIndexOf("\n", sign.index) + 1;
    const end = (SIGN_OF_DISGUISE.lastIndex = text.indexOf("\n", sign.index) + 1 || text.length);
    const last = suspects.at(-1);
    if (last && start - last[1] < NEAR) last[1] = end;
    else suspects.push([start, end]);
  }
  return suspects.flatMap(([start, end]) => {
    const written = text.slice(start, end);
    const plain = undisguisedLines(written);
    return plain === written ? [] : { start, end, plain };
  });
}

function undisguisedLines(text: string): string {
  return (text.includes("&") ? decodeHTML(text) : text)
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString())
    .replace(/\\(?:x([\da-f]{2})|u([\da-f]{4}))/gi, (_, x?: string, u?: string) =>
      String.fromCharCode(parseInt(x ?? u ?? "", 16)),
    )
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/(["'`]) ?\+ ?["'`]/g, "")
    .replace(/\bhxxp(s?)(?::|\[:\])/gi, "http$1:")
    .replace(DOT, ".")
    .replace(AT, "@");
}
