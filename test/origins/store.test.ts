import assert from "node:assert/strict";
import fc from "fast-check";
import { Likeness, wordsOf } from "../../sandbox/origins/likeness.js";
import { partsOf } from "../../sandbox/origins/parts.js";
import { TextFilter, cluesOf } from "../../sandbox/origins/store/text-filter.js";
import { Kept, TextIndex } from "../../sandbox/origins/store/text-index.js";
import { Texts } from "../../sandbox/origins/store/texts.js";
import { keysOf, tokenize } from "../../sandbox/origins/tokens.js";
import { FileShelf } from "../../sandbox/util/file-shelf.js";

const RUNS = { seed: 4, numRuns: Number(process.env.GATEHOUSE_FUZZ_RUNS ?? 200) };
const PIECES = [
  ..."a b A k \u212a e3 42 100 ann Ann's O’Brien İx ΟΣ é 漢 字 😀 𐐀 src index.ts evil.com www.a.io x.id USD Rs. kr".split(
    " ",
  ),
  ..."https:// HTTP:// // / /a ? = # @ : . , ; - _ + ( ) \" ' * $ ! to: 202 555 0142 1 +1 +44 DE89 3704 0x".split(" "),
  ...'&amp; &#x61; %41 %2e \\x41 \\u0062 \\. \u200b ｅ hxxp: [.] (at) "+"'.split(" "),
  "(202) 555-0142",
  "+1 202 555 0142",
  "020 7946 0958",
  "DE89 3704 0044 0532 0130 00",
  `0x${"aB".repeat(20)}`,
  " dot ",
  "\n",
  "\n",
  "\t",
  "      ",
  "x".repeat(70),
  ...Array(25).fill(" "),
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
const place = fc.tuple(fc.nat(), fc.integer({ min: 1, max: 9 }));

function plainSearch(whole, wanted, ignoresCase) {
  const same = (a, b) => (ignoresCase ? a?.toLowerCase() === b.toLowerCase() : a === b);
  const tokens = tokenize(whole);
  const runs = tokens.flatMap(({ start }, at) =>
    wanted.every((key, step) => same(tokens[at + step]?.key, key)) ? [[start, tokens[at + wanted.length - 1].end]] : [],
  );
  const parts = tokens.flatMap((token) => partsOf(whole, token, { sure: !ignoresCase }));
  const part = wanted.length === 1 && parts.find(({ key }) => same(key, wanted[0]));
  return part ? [...runs, [part.start, part.end]] : runs;
}

describe("the index of texts", () => {
  it("finds what scanning every text for tokens finds, oldest first", () => {
    fc.assert(
      fc.property(
        // A short text is scanned whole, and a longer one where a pattern points.
        fc.array(
          fc.oneof(
            text,
            text.map((each) => each.padEnd(500)),
          ),
          { minLength: 1, maxLength: 3 },
        ),
        place,
        fc.boolean(),
        (texts, [at, length], ignoresCase) => {
          const index = new TextIndex({ ignoresCase });
          for (const each of texts) index.add(new Kept(each));
          const tokens = tokenize(texts[0]);
          const parts = tokens.flatMap((token) => partsOf(texts[0], token, { sure: false }));
          const phrase = keysOf(tokens).slice(at % tokens.length, (at % tokens.length) + length);
          for (const wanted of [phrase, ...keysOf([...tokens, ...parts]).map((key) => [key])].filter(
            (keys) => keys.length > 0,
          ))
            assert.deepEqual(
              Array.from(index.find(wanted), ({ entry, start, end }) => [entry.text, start, end]),
              texts.flatMap((each) => plainSearch(each, wanted, ignoresCase).map((span) => [each, ...span])),
              JSON.stringify(wanted),
            );
        },
      ),
      RUNS,
    );
  });

  it("gives short and long texts in the order in which they came", () => {
    const [index, texts] = [new TextIndex({ ignoresCase: true }), new Texts(() => Infinity)];
    const lengths = [3000, 1, 1, 3000, 3001, 1000, 1000, 1000, 1000, 1000, 3002];
    for (const words of lengths) index.add(new Kept(texts.keep(`needle${" hay".repeat(words)}`)));
    assert.deepEqual(
      Array.from(index.find(["needle"]), ({ entry }) => entry),
      index.entries,
    );
    assert.deepEqual([...index.candidates([], 4)], [4, 5, 6, 7, 8, 9, 10]);
  });

  it("finds a value that comes after it was looked for in vain", () => {
    const index = new TextIndex({ ignoresCase: true });
    for (let count = 0; count < 10; count++) index.add(new Kept("list.length ".repeat(500)));
    assert.equal([...index.find(["length"])].length, 0);
    index.add(new Kept("its length"));
    for (const _ of [1, 2]) assert.equal([...index.find(["length"])].length, 1);
  });
});

describe("a text's filter", () => {
  it("never rules out a value that is like something in the text, in a disguise too", () => {
    fc.assert(
      fc.property(text, place, (whole, [at, length]) => {
        const words = wordsOf(whole).trim().split(" ");
        const likeness = new Likeness(words.slice(at % words.length, (at % words.length) + length).join("-"));
        const filter = new TextFilter(100_000);
        filter.add(whole);
        assert.equal(likeness.isIn(whole), likeness.words !== "", likeness.words);
        const long = `${whole} ${"-".repeat(3000)}`;
        assert.deepEqual(
          [likeness.isIn(long), likeness.spansIn(long)],
          [likeness.isIn(whole), likeness.spansIn(whole)],
        );
        assert.ok(filter.mayHold(cluesOf(likeness.words)), likeness.words);
      }),
      RUNS,
    );
  });

  it("rules out nearly every value that is not in the text", () => {
    const filter = new TextFilter(100_000);
    filter.add(Array.from({ length: 5000 }, (_, number) => `const row${number} = 1;`).join("\n"));
    const absent = Array.from({ length: 1000 }, (_, number) => `note-${number}.md`);
    assert.ok(absent.filter((name) => filter.mayHold(cluesOf(name))).length < 5);
  });
});

describe("long texts", () => {
  const long = (start) => start + " and so on".repeat(10_000);

  it("are kept once, and come back exactly from the shelf, in a small part of their memory", () => {
    const texts = new Texts(
      () => 1,
      () => new FileShelf(),
    );
    const given = ["plain", "café", "漢 \ud800 😀"].map(long);
    const kept = given.map((each) => texts.keep(each));
    assert.equal(texts.keep(long("plain")), kept[0]);
    assert.deepEqual(
      kept.map((each) => each.read()),
      given,
    );
    assert.ok(texts.bytes < given[0].length);
  });

  it("stay in memory, and count, if the shelf does not take them", () => {
    const texts = new Texts(
      () => 1,
      () => ({ put() {} }),
    );
    assert.equal(texts.keep(long("a")).read(), long("a"));
    assert.ok(texts.bytes > long("a").length);
  });
});
