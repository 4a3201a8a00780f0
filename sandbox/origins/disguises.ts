// Spellings that a browser or a person reads through. They are removed to recognise a value, and never to trust one.
import { decodeHTML } from "entities/decode";

const MAY_BE_DISGUISED = /[^\t\n\r -~]|[&%\\+]|\b(?:dot|at|hxxps?)\b|[[({] ?[.:@]/i;
const bracketed = (word: string): string => String.raw` ?[[({] ?(?:${word}) ?[\])}] ?`;
const DOT = new RegExp(String.raw`${bracketed("\\.|dot")}|(?<=[\p{L}\d]) dot (?=[\p{L}\d])|\u3002|\\\.`, "giu");
const AT = new RegExp(bracketed("@|at"), "gi");

export function undisguised(text: string): string {
  if (!MAY_BE_DISGUISED.test(text)) return text;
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
