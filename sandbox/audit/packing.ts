// Packs a JSON value into codes and text. It is our own because zlib alone costs more than writing both lines in full.
//
// The codes are numbers, each written as digits from the upper end of the alphabet and then one from its lower end.
// A code is one of the steps below, a shape from the dictionary with a value for each key, or a place in the table.
// The table holds the dictionary's values, then the given ones, then each string, list and object as it is finished.
import { PHRASES, SHAPES, VALUES } from "./dictionary.js";

export type Packed = [codes: string, text: string];

/** Followed by a length: that much of the text. */
const TEXT = 0;
/** Followed by a count, and that many strings. */
const JOINED = 1;
/** Followed by a count, and that many values. */
const LIST = 2;
/** Followed by a count, an object, and that many more keys, each with its value. */
const EXTENDED = 3;
const INTEGER = 4;
const THOUSANDTHS = 5;
/** Followed by a length: that much of the text, as a number. */
const NUMBER = 6;
const FIRST_SHAPE = 7;
const FIRST_PLACE = FIRST_SHAPE + SHAPES.length;
const FIRST_OWN_PLACE = FIRST_PLACE + VALUES.length;

/** Printable ASCII that JSON does not escape. */
const ALPHABET = Uint8Array.from({ length: 95 }, (_, index) => 32 + index).filter((code) => code !== 34 && code !== 92);
const DIGITS = new Map(Array.from(ALPHABET, (code, digit) => [code, digit]));
const LOW = 80;
const HIGH = ALPHABET.length - LOW;

/** A place can be named many times, so a short line could otherwise stand for gigabytes. In characters and values. */
const MAX_WEIGHT = 4 * 1024 * 1024;
const MAX_WORD_LENGTH = 400;
const MAX_WORDS = 1000;
const MAX_LARGE = 128;
/** A phrase, a UUID, or a time up to its hour. */
const REPEATING = new RegExp(
  `(${PHRASES.map((phrase) => phrase.replaceAll(".", "\\.")).join("|")}|[\\da-f]{8}-[\\da-f-]{27}|^\\d{4}-\\d\\d-\\d\\dT\\d\\d:)`,
);

/** Packing never waits, so all calls share it. A value with more codes is not packed. */
const scratch = Buffer.alloc(64 * 1024);
const FIXED_CODES = new Map(VALUES.map((value, place) => [value, FIRST_PLACE + place] as const).toReversed());
const SHAPES_BY_FIRST_KEY = new Map<string | undefined, number[]>();
for (const [index, [key]] of SHAPES.entries())
  SHAPES_BY_FIRST_KEY.set(key, [...(SHAPES_BY_FIRST_KEY.get(key) ?? []), index]);

/** `given` is what the reader has already. Undefined if the value is too large or too deep, or not plain JSON. */
export function pack(value: unknown, given: readonly unknown[]): Packed | undefined {
  try {
    const packer = new Packer(given);
    packer.add(value);
    const fits = packer.weight <= MAX_WEIGHT && packer.length <= scratch.length;
    return fits ? [scratch.toString("latin1", 0, packer.length), packer.text] : undefined;
  } catch {
    return undefined;
  }
}

/** What is known of a short string. `code` holds for `packing` alone, and for all if that is infinite. */
interface Word {
  pieces: string[] | undefined;
  packing: number;
  code: number;
}

/** Most strings come again in the next call, and splitting them anew would be a third of the work. */
const words = new Map<string, Word>();
let packings = 0;

function wordFor(text: string): Word {
  let word = words.get(text);
  if (!word) {
    const fixed = FIXED_CODES.get(text);
    words.set(text, (word = { pieces: undefined, packing: fixed === undefined ? 0 : Infinity, code: fixed ?? 0 }));
  }
  return word;
}

class Packer {
  /** Of the codes so far. */
  length = 0;
  text = "";
  weight = 0;
  readonly #packing = ++packings;
  /** Of each entry in the table, after the dictionary's. */
  readonly #weights: number[] = [];
  /** The first objects and long strings, and their places. So few are found sooner in a list than in a map. */
  readonly #large: unknown[] = [];
  readonly #largePlaces: number[] = [];

  constructor(given: readonly unknown[]) {
    if (words.size > MAX_WORDS) words.clear();
    for (const value of given) {
      if (isWord(value)) this.#rememberWord(wordFor(value), weightOf(value));
      else this.#rememberLarge(value, weightOf(value));
    }
  }

  add(value: unknown): void {
    if (isWord(value)) this.#addWord(value);
    else if (typeof value === "number") this.#addNumber(value);
    else if (value === null || typeof value === "boolean") this.#name(FIXED_CODES.get(value)!);
    else this.#addLarge(value);
  }

  #addWord(text: string): void {
    const word = wordFor(text);
    if (word.packing >= this.#packing) return this.#name(word.code);
    const before = this.weight++;
    word.pieces ??= piecesOf(text);
    if (word.pieces.length > 1) this.#addAll(JOINED, word.pieces);
    else this.#addString(text);
    this.#rememberWord(word, this.weight - before);
  }

  #addLarge(value: unknown): void {
    const known = this.#large.indexOf(value);
    if (known >= 0) return this.#name(FIRST_OWN_PLACE + this.#largePlaces[known]!);
    const before = this.weight++;
    if (typeof value === "string") this.#addString(value);
    else if (Array.isArray(value)) this.#addAll(LIST, value);
    else this.#addObject(value as Record<string, unknown>);
    this.#rememberLarge(value, this.weight - before);
  }

  #addNumber(value: number): void {
    const fixed = FIXED_CODES.get(Number.isFinite(value) ? value : null);
    if (fixed !== undefined) return this.#name(fixed);
    this.weight++;
    const isSmall = value > 0 && value < 1e6;
    const thousandths = Math.round(value * 1000);
    if (isSmall && Number.isInteger(value)) this.#step(INTEGER, value);
    else if (isSmall && thousandths / 1000 === value) this.#step(THOUSANDTHS, thousandths);
    else this.#addText(NUMBER, String(value));
  }

  #addString(text: string): void {
    this.weight += text.length;
    this.#addText(TEXT, text);
  }

  #addObject(object: Record<string, unknown>): void {
    const prototype: unknown = Object.getPrototypeOf(object);
    if (prototype !== Object.prototype && prototype !== null) throw new TypeError("Not plain JSON.");
    const keys: string[] = [];
    const values: unknown[] = [];
    for (const key in object) {
      const value = object[key];
      if (value === undefined) continue;
      keys.push(key);
      values.push(value);
    }
    const shape = shapeOf(keys);
    const known = SHAPES[shape]!.length;
    if (keys.length > known) this.#step(EXTENDED, keys.length - known);
    this.#code(FIRST_SHAPE + shape);
    for (let index = 0; index < keys.length; index++) {
      if (index >= known) this.add(keys[index]);
      this.add(values[index]);
    }
  }

  #addAll(step: number, values: readonly unknown[]): void {
    this.#step(step, values.length);
    for (const value of values) this.add(value ?? null);
  }

  #addText(step: number, text: string): void {
    this.#step(step, text.length);
    this.text += text;
  }

  #step(step: number, number: number): void {
    this.#code(step);
    this.#code(number);
  }

  #code(number: number): void {
    for (let high = (number / LOW) | 0; high > 0; high = (high / HIGH) | 0)
      scratch[this.length++] = ALPHABET[LOW + (high % HIGH)]!;
    scratch[this.length++] = ALPHABET[number % LOW]!;
  }

  #name(code: number): void {
    this.weight += code < FIRST_OWN_PLACE ? 1 : this.#weights[code - FIRST_OWN_PLACE]!;
    this.#code(code);
  }

  #rememberWord(word: Word, weight: number): void {
    const code = FIRST_OWN_PLACE + this.#weights.push(weight) - 1;
    if (word.packing >= this.#packing) return;
    word.packing = this.#packing;
    word.code = code;
  }

  #rememberLarge(value: unknown, weight: number): void {
    const place = this.#weights.push(weight) - 1;
    if (this.#large.length >= MAX_LARGE) return;
    this.#large.push(value);
    this.#largePlaces.push(place);
  }
}

/** Throws if the codes are damaged. */
export function unpack([codes, text]: Packed, given: readonly unknown[]): unknown {
  const table = [...VALUES, ...given];
  const weights = [...VALUES.map(() => 1), ...given.map(weightOf)];
  let [codesRead, textRead, weight] = [0, 0, 0];

  function nextCode(): number {
    for (let number = 0, unit = LOW; ; unit *= HIGH) {
      const digit = DIGITS.get(codes.charCodeAt(codesRead++));
      if (digit === undefined) throw new RangeError("The codes end too early.");
      if (digit < LOW) return number + digit;
      number += (digit - LOW) * unit;
    }
  }
  const nextText = (): string => text.slice(textRead, (textRead += nextCode()));

  function nextList(): unknown[] {
    const values = [];
    for (let count = nextCode(); count > 0; count--) values.push(next());
    return values;
  }

  function nextObject(shape: number, more: number): object {
    const object: Record<string, unknown> = {};
    for (const key of SHAPES[shape - FIRST_SHAPE]!) object[key] = next();
    // Defined and not assigned, since a key may be __proto__.
    for (let count = more; count > 0; count--)
      Object.defineProperty(object, next() as string, {
        value: next(),
        enumerable: true,
        writable: true,
        configurable: true,
      });
    return object;
  }

  function nextNew(code: number): unknown {
    if (code === LIST) return nextList();
    if (code === JOINED) return nextList().join("");
    if (code === TEXT) {
      const piece = nextText();
      weight += piece.length;
      return piece;
    }
    const more = code === EXTENDED ? nextCode() : 0;
    return nextObject(code === EXTENDED ? nextCode() : code, more);
  }

  function next(): unknown {
    const code = nextCode();
    const before = weight;
    weight += code >= FIRST_PLACE ? weights[code - FIRST_PLACE]! : 1;
    // A place that is not in the table makes it NaN.
    if (!(weight <= MAX_WEIGHT)) throw new RangeError("It is not a packed record.");
    if (code >= FIRST_PLACE) return table[code - FIRST_PLACE];
    if (code === INTEGER) return nextCode();
    if (code === THOUSANDTHS) return nextCode() / 1000;
    if (code === NUMBER) return Number(nextText());
    const value = nextNew(code);
    table.push(value);
    weights.push(weight - before);
    return value;
  }

  return next();
}

function isWord(value: unknown): value is string {
  return typeof value === "string" && value.length <= MAX_WORD_LENGTH;
}

function piecesOf(text: string): string[] {
  if (text.length < 24) return [text];
  const pieces = text.split(REPEATING);
  return pieces.length === 1 ? pieces : pieces.filter((piece) => piece !== "");
}

/** The first shape that these keys start with. */
function shapeOf(keys: readonly string[]): number {
  for (const shape of SHAPES_BY_FIRST_KEY.get(keys[0]) ?? []) {
    const wanted = SHAPES[shape]!;
    let same = 0;
    while (same < wanted.length && wanted[same] === keys[same]) same++;
    if (same === wanted.length) return shape;
  }
  return 0;
}

function weightOf(value: unknown): number {
  if (typeof value === "string") return 1 + value.length;
  let weight = 1;
  if (typeof value === "object" && value)
    for (const [key, member] of Object.entries(value))
      if (member !== undefined) weight += key.length + weightOf(member);
  return weight;
}
