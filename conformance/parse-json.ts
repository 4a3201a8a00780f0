/** Throws on bytes that are not UTF-8, where a lenient decoder would hide the damage. */
export function parseJson(bytes: Buffer): unknown {
  return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
}
