// Which of a server's settings are secrets.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { SHORTEST_SECRET } from "../record/secrets.js";

const SECRET_NAME =
  /token|secret|passw|passphrase|credential|cookie|authorization|api_?key|(?:^|[_-])(?:key|pat|auth|pass|dsn)$/i;
/** A short prefix and a long run of letters and digits, as most providers' keys are. */
const TOKEN_SHAPE = /^[a-z]{2,6}[_-](?=.*\d)(?:[\w-]*[_-])?[A-Za-z\d]{20}[\w-]*$/;

/** By its name or its shape. */
export function isSecret(name: string, value: string): boolean {
  return (
    (SECRET_NAME.test(name) || /^\w+:\/\/[^/@:]*:[^/@]+@/.test(value) || TOKEN_SHAPE.test(value)) && mayBeSecret(value)
  );
}

/** A path says where a secret is, and is none itself. */
export function mayBeSecret(value: string): boolean {
  return (
    value.length >= SHORTEST_SECRET && !/^(?:\.{1,2}[\\/]|~\/)/.test(value) && !(isAbsolute(value) && existsSync(value))
  );
}
