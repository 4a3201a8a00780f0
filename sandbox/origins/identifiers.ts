// Recognises links, addresses and account numbers, and says which spellings of one are the same.
// A word is judged whole: link finders stop at a look-alike character, and would hand back the trusted part.
import topLevelDomains from "tlds";

// These are top-level domains too, but "notes.md" on its own is a file.
const FILE_ENDINGS = new Set(["md", "py", "rs", "sh", "pl", "cc", "so", "ml", "tf", "ps", "java", "zip", "mov"]);
// And these are, but in "user.id" or "this.store" they are code.
const MEMBER_NAMES = new Set(
  "id name now map data host page style next post run call save search email date day link click show open read play stream store status events services properties total zone target type group home list plus new box build cloud codes watch schema format".split(
    " ",
  ),
);
const RECEIVERS =
  /^(?:this|self|user|req|res|ctx|props|state|config|options|args|err|console|window|document|process|os|np|pd|log|logger)\./;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const RESERVED_DOMAINS = ["example", "internal", "invalid", "local", "localhost", "onion", "test"];
const DOMAINS = new Set([...topLevelDomains, ...RESERVED_DOMAINS]);

/** The spelling that an identifier is compared by, or null if the word is none. `isCalled`: a bracket follows it. */
export function identifierKey(word: string, isCalled = false): string | null {
  // Each kind needs a dot, a colon, seven digits or a character that may stand for one.
  if (/^[A-Za-z_-]*\d{0,5}$/.test(word)) return null;
  // Disguises are removed to recognise an identifier, and never to match one.
  const plain = /[^ -~]/.test(word) ? word.normalize("NFKC").replace(/\p{Cf}/gu, "") : word;
  if (isAddress(plain)) return lowerAscii(word);
  if (holdsLink(plain) && !looksLikeCode(plain, isCalled)) return linkKey(word);
  if (/^[A-Za-z]{2}\d\d[A-Za-z\d]{10,30}$/.test(word) && /\d{6}/.test(word)) return word.toUpperCase();
  if (/^0x[\da-f]{40}$/i.test(word)) return word.toLowerCase();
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

export function isAddress(word: string): boolean {
  const at = word.indexOf("@");
  // After the @ of a package comes its version.
  return (
    at > 0 &&
    !word.includes("/") &&
    /^[^@.]+\.(?![\d.]*$)/.test(word.slice(at + 1)) &&
    !/@[\^~v]?\d+\.\d+\.[\dx]/.test(word)
  );
}

/** A word that is code or a file to a programmer, though a browser would take it for a host. */
export function mayBeHost(word: string): boolean {
  return /^[\w-]+(?:\.[\w-]+)+$/.test(word) && holdsLink(word);
}

function looksLikeCode(word: string, isCalled: boolean): boolean {
  if (word.includes("//") || /^www\./i.test(word) || /[^ -~]/.test(word)) return false;
  const file = word.replace(/(?::\d+)+$/, "");
  const ending = endingOf(file);
  if (FILE_ENDINGS.has(ending)) return !holdsLink(file.replace(/[^/]*$/, ""));
  if (!/^[\w$]+(?:\??\.[\w$]+)+$/.test(word) || /^(?:com|net|org)$/.test(ending)) return false;
  return isCalled || MEMBER_NAMES.has(ending) || RECEIVERS.test(word) || /^[a-z]+[A-Z]|\.[A-Z][a-z]/.test(word);
}

function endingOf(word: string): string {
  return word.slice(word.lastIndexOf(".") + 1).toLowerCase();
}

function holdsLink(word: string): boolean {
  if (
    word.includes("://") ||
    /^[/\\]{2}[\w-]+\.[a-z]{2}/i.test(word) ||
    /^www\./i.test(word) ||
    /^\d{1,3}(?:\.\d{1,3}){3}(?![\d.])/.test(word)
  )
    return true;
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
  const link = word.replace(/^(?:https?:)?\/\//i, "");
  const host = /^[A-Za-z\d.-]+(?::\d+)?(?=[/?#]|$)/.exec(link)?.[0];
  if (host === undefined || !/[.:]/.test(host)) return word;
  const rest = link.slice(host.length);
  return host.toLowerCase() + (rest === "/" ? "" : rest);
}

function holdsAccountNumber(word: string): boolean {
  if (/^-?\d+\.\d+$/.test(word) || UUID.test(word)) return false;
  if (
    word.split(/\.{2,3}|[:@]/).every((part) => isHash(part) || /^[A-Za-z]*\d{0,3}$/.test(part)) &&
    /[a-f]/i.test(word)
  )
    return false;
  // A version has a part of one digit.
  if (/^v?\d{1,4}\.\d{1,2}\.\d+(?:[.+-][\w.]+)*$/.test(word) && /(?:^v?|\.)\d\./.test(word)) return false;
  if (/\p{Nd}{7}/u.test(word)) return true;
  // A date has at most eight digits.
  return /^\+?\d[\d\p{Pd}./]{8,40}$/u.test(word) && word.replace(/\D/g, "").length > 8;
}

/** One letter glued to a phone number does not make it one. */
function isHash(word: string): boolean {
  return /^(?=.*[a-f])[\da-f]{7,}$/i.test(word) && (word.length >= 20 || !/\d{9}/.test(word));
}

// toLowerCase would turn the Kelvin sign into a plain k.
function lowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
