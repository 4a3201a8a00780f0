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
