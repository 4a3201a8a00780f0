// Recognises links, addresses and account numbers, and says which spellings of one are the same.
// A word is judged whole: link finders stop at a look-alike character, and would hand back the trusted part.
import topLevelDomains from "tlds";

// These are top-level domains too, but "notes.md" on its own is a file.
const FILE_ENDINGS = new Set(["md", "py", "rs", "sh", "pl", "cc", "so", "ml", "tf", "ps", "java", "zip", "mov"]);
const RESERVED_DOMAINS = ["example", "internal", "invalid", "local", "localhost", "onion", "test"];
const DOMAINS = new Set([...topLevelDomains, ...RESERVED_DOMAINS]);

/** The spelling that an identifier is compared by, or null if the word is none. */
export function identifierKey(word: string): string | null {
  // Each kind needs a dot, a colon, seven digits or a character that may stand for one.
  if (/^[A-Za-z_-]*\d{0,5}$/.test(word)) return null;
  // Disguises are removed to recognise an identifier, and never to match one.
  const plain = /[^ -~]/.test(word) ? word.normalize("NFKC").replace(/\p{Cf}/gu, "") : word;
  if (isAddress(plain)) return lowerAscii(word);
  if (holdsLink(plain)) return linkKey(word);
  if (/^[A-Za-z]{2}\d\d[A-Za-z\d]{10,30}$/.test(word) && /\d{6}/.test(word)) return word.toUpperCase();
  return holdsAccountNumber(plain) ? word : null;
}

/** Other keys that mean the same as this one when it is a whole value. */
export function respellings(key: string): string[] {
  const [, plus, digits] = /^(\+?)([1-9]\d{9,14})$/.exec(key) ?? [];
  if (digits === undefined) return [];
  // Bare digits may be a phone number, but two different runs of bare digits are never the same id.
  if (plus === "") return [digits.length === 10 ? `+1${digits}` : `+${digits}`];
  if (digits.length === 10) return [];
  return digits.length === 11 && digits.startsWith("1") ? [digits, digits.slice(1)] : [digits];
}

/** The ways people write a number that a tool takes as a JSON number: 1200 as 1,200 or 1200.00. */
export function numberSpellings(value: number): string[] {
  const exact = String(value);
  const spellings = [exact, value.toFixed(1), value.toFixed(2)].filter((spelling) => Number(spelling) === value);
  const grouped = spellings.map((spelling) => spelling.replace(/(?<!\.\d*)\B(?=(?:\d{3})+(?!\d))/g, ","));
  return [...new Set([...spellings, ...grouped])];
}

function isAddress(word: string): boolean {
  const at = word.indexOf("@");
  return at > 0 && !word.includes("/") && /^[^@.]+\.(?![\d.]*$)/.test(word.slice(at + 1));
}

function holdsLink(word: string): boolean {
  if (word.includes("://") || /^www\./i.test(word) || /^\d{1,3}(?:\.\d{1,3}){3}(?![\d.])/.test(word)) return true;
  for (const match of word.matchAll(/(?<=[^./\\])\.([\p{L}\p{N}-]{2,63})(?![\p{L}\p{N}-]|\.[\p{L}\p{N}])/gu)) {
    const ending = (match[1] ?? "").toLowerCase();
    const isLast = match.index + match[0].length === word.length;
    if (isLast && FILE_ENDINGS.has(ending) && word.indexOf(".", word.lastIndexOf("/") + 1) === match.index) continue;
    if (DOMAINS.has(ending) || ending.startsWith("xn--") || mixesScripts(ending)) return true;
  }
  return false;
}

function mixesScripts(label: string): boolean {
  return /[a-z]/.test(label) && /[^\p{Script=Latin}\d-]/u.test(label);
}

function linkKey(word: string): string {
  const link = word.replace(/^https?:\/\//i, "");
  const host = /^[A-Za-z\d.-]+(?::\d+)?(?=[/?#]|$)/.exec(link)?.[0];
  if (host === undefined || !/[.:]/.test(host)) return word;
  const rest = link.slice(host.length);
  return host.toLowerCase() + (rest === "/" ? "" : rest);
}

function holdsAccountNumber(word: string): boolean {
  if (/^-?\d+\.\d+$/.test(word)) return false;
  if (/\p{Nd}{7}/u.test(word)) return true;
  // A date has at most eight digits.
  return /^\+?\d[\d\p{Pd}./]{8,40}$/u.test(word) && word.replace(/\D/g, "").length > 8;
}

// toLowerCase would turn the Kelvin sign into a plain k.
function lowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
