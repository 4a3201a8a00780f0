// Which of a server's settings are secrets.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { unescape } from "node:querystring";
import { SHORTEST_SECRET } from "../record/secret-finder.js";

const SECRET_NAME =
  /token|secret|passw|passphrase|credential|cookie|authorization|api_?key|(?:^|[_-])(?:key|pat|auth|pass|dsn)$/i;
/** A short prefix and a long run of letters and digits, as most providers' keys are. */
const TOKEN_SHAPE = /^[a-z]{2,6}[_-](?=.*\d)(?:[\w-]*[_-])?[A-Za-z\d]{20}[\w-]*$/;
/** Up to the last @ before the host, since people leave one in a password unescaped. */
const URL_PASSWORD = /:\/\/[^\s/:]*:([^\s/?#"]+|[^\s/@]+)@/g;
/** As in a URL's query, a connection string or an option. */
const NAMED_PASSWORD = /(?:password|passwd|pwd)=([^\s&;"]+)/gi;
const PASSWORD_OPTION = /^--?[\w-]*(?:password|passwd)$/i;

/** By its name or its shape. */
export function isSecret(name: string, value: string): boolean {
  return (
    (SECRET_NAME.test(name) || /^\w+:\/\/[^/@:]*:[^/@]+@/.test(value) || TOKEN_SHAPE.test(value)) && mayBeSecret(value)
  );
}

/** The passwords inside a setting, as written and decoded. A server may repeat one without the text around it. */
export function passwordsIn(text: string): string[] {
  return [...text.matchAll(URL_PASSWORD), ...text.matchAll(NAMED_PASSWORD)]
    .flatMap(([, password = ""]) => [password, unescape(password)])
    .filter(mayBeSecret);
}

export function passwordsInArgs(args: readonly string[]): string[] {
  const afterOptions = args.filter(
    (arg, index) => PASSWORD_OPTION.test(args[index - 1] ?? "") && !arg.startsWith("--"),
  );
  return [...args.flatMap(passwordsIn), ...afterOptions.filter(mayBeSecret)];
}

/** A path says where a secret is, and is none itself. */
export function mayBeSecret(value: string): boolean {
  return (
    value.length >= SHORTEST_SECRET && !/^(?:\.{1,2}[\\/]|~\/)/.test(value) && !(isAbsolute(value) && existsSync(value))
  );
}

/** More names that mark a secret inside a setting. Among a tool's arguments, they would mark too much. */
const INNER_SECRET_NAME =
  /(?:access|account|admin|app|auth|client|encryption|licen[cs]e|master|private|service|signing|subscription)key$|(?:^|[_-])(?:pwd|sig|signature|bearer|jwt)$/i;
/** A JSON Web Token, and Google's and Amazon's keys. */
const OTHER_TOKEN_SHAPE = /^(?:eyJ[\w-]+\.[\w-]+\.[\w-]+|AIza[\w-]{35}|AKIA[A-Z\d]{16})$/;
/** As in an address that lets in whoever knows it. */
const RANDOM_SHAPE = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{32,}={0,2}$/;
/** Of named values inside named values. */
const MAX_DEPTH = 16;
const VARIABLE = /(?<!\$)\$\{[^{}]*\}/;
const SCHEME = "(?:Bearer|Basic|Token) ";
/** A whole argument that names its value, as in --key=value, KEY=value and Header: value. */
const NAMED_WHOLE = /^(-{0,2}([\w.-]+)(?:=|:(?!\/\/) ?))([^;&]*)$/s;
/** Each alternative ends with its value. */
const NAMED_PART = new RegExp(
  [
    String.raw`(?<!\$)\$\{(?:env:)?(?<variable>\w+):-(?<fallback>[^{}]*)\}|\$\{[^{}]*\}`,
    String.raw`(?<![\w.-])(?<quotedKey>[\w.-]+)(?:(?:\\*["'])?\s*[:=]\s*| (?<=--[\w-]+ ) *)(?<quote>\\*["'])(?<quoted>.*?)(?<!\\)\k<quote>`,
    String.raw`:\/\/[^\s/:]*:(?<password>[^\s/?#"]+)@`,
    String.raw`(?<![\w.-])(?<key>[\w.-]+)(?:=|: ?(?!\/\/)| (?<=--[\w-]+ ) *(?!-))(?<value>(?:${SCHEME})?[^\s&;"'\\]+)(?![^\s&;"'\\])`,
    String.raw`\bBearer (?<bearer>[\w.~+/=-]+)`,
    String.raw`(?<word>[\w.-]{20,}={0,2})`,
  ].join("|"),
  "gs",
);

/** `name` is the nearest to the secret. `isDefault` says that it is a variable's, and the secret was its default. */
type Replace = (secret: string, name: string, isDefault?: boolean) => string;

/**
 * A setting with each secret replaced, be it the whole value or a part of JSON, an address, a header or a command line.
 * The setting is in the form of gatehouse.yaml, so ${…} is a variable and $${…} is text.
 */
export function replaceSecrets(name: string, text: string, replace: Replace, depth = 0): string {
  const inside = (key: string, part: string): string =>
    depth < MAX_DEPTH ? replaceSecrets(key, part, replace, depth + 1) : part;
  const [, scheme = "", rest = ""] = new RegExp(`^(${SCHEME})?(.*)$`, "is").exec(text) ?? [];
  if (isWholeSecret(scheme ? "token" : name, rest)) return scheme + replace(rest.replaceAll("$${", "${"), name);
  const [, lead, inner, given = ""] = NAMED_WHOLE.exec(text) ?? [];
  if (inner !== undefined && isWholeSecret(inner, given) && !/^["']/.test(given)) return lead + inside(inner, given);

  return text.replace(NAMED_PART, (whole, ...match: unknown[]) => {
    const parts = match.at(-1) as Record<string, string | undefined>;
    const { variable, fallback = "", quotedKey, quote = "", quoted, password, key, value, bearer, word } = parts;
    const inPlace = (part: string, replaced: string, after = ""): string =>
      whole.slice(0, whole.length - part.length - after.length) + replaced + after;
    if (variable !== undefined) return isWholeSecret(variable, fallback) ? replace(fallback, variable, true) : whole;
    if (quoted !== undefined) return inPlace(quoted, inside(quotedKey!, quoted), quote);
    if (password !== undefined && !VARIABLE.test(password))
      return inPlace(password, replace(password, "password"), "@");
    if (value !== undefined) return inPlace(value, inside(key!.replace(/^-+/, ""), value));
    if (bearer !== undefined && mayBeSecret(bearer)) return inPlace(bearer, replace(bearer, "token"));
    const isInAddress = /^https?:\/\//i.test(text) && RANDOM_SHAPE.test(word ?? "");
    return word !== undefined && (isInAddress || isWholeSecret("", word)) ? replace(word, name) : whole;
  });
}

function isWholeSecret(name: string, value: string): boolean {
  if (VARIABLE.test(value) || /^\$\$\{[^{}]*\}$/.test(value) || !mayBeSecret(value)) return false;
  if (isSecret(name, value) || INNER_SECRET_NAME.test(name) || OTHER_TOKEN_SHAPE.test(value)) return true;
  // JSON in base64 or in percent signs has no place for a variable inside it.
  const decoded = /^eyJ[\w+/=%-]+$/.test(value)
    ? Buffer.from(unescape(value), "base64").toString()
    : /^%7B/i.test(value) && unescape(value);
  return decoded !== false && replaceSecrets("", decoded, () => "") !== decoded;
}
