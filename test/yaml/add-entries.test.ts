import assert from "node:assert/strict";
import fc from "fast-check";
import { parse } from "yaml";
import { addEntries, applyEdit } from "../../sandbox/yaml/add-entries.js";
import { scalarText } from "../../sandbox/yaml/yaml-text.js";

const TOOL = 'b:\n  target: "b:{id}"';
const added = (text: string, key = "tools", entries = TOOL) => applyEdit(text, addEntries(text, key, entries));

describe("adding entries to a person's YAML", () => {
  const cases = {
    "a missing key goes last": ["version: 1\n# tools:\n", 'version: 1\n# tools:\ntools:\n  b:\n    target: "b:{id}"\n'],
    "an empty file gets the key": ["", 'tools:\n  b:\n    target: "b:{id}"\n'],
    "comments under an empty key stay": [
      "tools:\n  # a:\nx: 1\n",
      'tools:\n  b:\n    target: "b:{id}"\n  # a:\nx: 1\n',
    ],
    "{} gives way and its comment stays": ["tools: {} # none\n", 'tools: # none\n  b:\n    target: "b:{id}"\n'],
    "flow style stays flow style": ["tools: { a: 1 }\n", 'tools: { a: 1, b: { target: "b:{id}" } }\n'],
    "the next key keeps its comment": [
      "tools:\n  a: 1\n\n# Rules\nrules:\n",
      'tools:\n  a: 1\n  b:\n    target: "b:{id}"\n\n# Rules\nrules:\n',
    ],
    "four spaces, CRLF, a byte-order mark and no final line break all stay": [
      "\uFEFFtools:\r\n    a: é",
      '\uFEFFtools:\r\n    a: é\r\n    b:\r\n        target: "b:{id}"',
    ],
  };
  for (const [name, [before, after]] of Object.entries(cases)) it(name, () => assert.equal(added(before), after));

  it("refuses, at the place, what it cannot add to", () => {
    assert.throws(() => added("tools:\n  b: 1\n"), /gatehouse\.yaml:2:3: "tools" already has "b"/);
    assert.throws(() => added("tools: [a]\n"), /:1:1: "tools" has to be a block/);
    assert.throws(() => added("tools: {a\n"), /gatehouse\.yaml:\d+:\d+: /);
    assert.throws(() => added("- a\n"), /The file has to be a block/);
    assert.throws(() => added("x-t: &t { a: 1 }\ntools: *t\n"), /without an anchor or alias/);
    assert.throws(() => added("tools: &t { a: 1 }\nx-t: *t\n"), /would change other values/);
  });

  it("adds just the entries and keeps every other byte, in any layout", () => {
    const EMPTY = ["", "K:", "K: # note", "# K:\n# >A", "K:\n># A", "K: null", "K: ~ # note", "K: ()", "K:\n>( )"];
    const FILLED = [
      "K:\n>A",
      '"K":\n\n># é\n>A # note\n># end',
      "K: &all\n>A",
      "K:\n>A\n>>text: |\n>>>> # kept\n",
      "K: (F)",
      "K: ( F, ) # note",
      "K: (\n>F # note\n>)",
      "K: ( # note\n>)",
      "K:\n>A\n>>more:",
      "K:\n>&one A",
    ];
    const layouts = fc.record({
      isList: fc.boolean(),
      section: fc.constantFrom(...EMPTY, ...FILLED),
      head: fc.constantFrom("", "# Café\n", "version: 1\n", "host:\n>channels:\n>- sms\n\n"),
      tail: fc.constantFrom("", "\n# end", "\n\n# Next\nx-z:\n>y: 1", "\nx-z: |+\n>text\n"),
      wrap: fc.constantFrom("@", "@\n", "---\n@\n", "---\n@\n...\n"),
      step: fc.integer({ min: 2, max: 5 }),
      margin: fc.constantFrom("", "  "),
      eol: fc.constantFrom("\n", "\r\n"),
      mark: fc.constantFrom("", "\uFEFF"),
      name: fc.oneof(fc.string({ unit: "binary", minLength: 1 }), fc.constantFrom("null", "a: b", "#", "*x", "007")),
    });
    const property = fc.property(layouts, ({ isList, section, head, tail, wrap, step, margin, eol, mark, name }) => {
      fc.pre(name !== "a");
      const spelled = (isList ? section.replace("&one A", "- &one a: 1").replaceAll(">>", ">  ") : section)
        .replace("K", "key")
        .replace("A", isList ? "- a: 1" : section.includes(">>") ? "a:" : "a: 1")
        .replace("F", isList ? "{ a: 1 }" : "a: 1")
        .replace("(", isList ? "[" : "{")
        .replace(")", isList ? "]" : "}");
      const body = (head + spelled + tail).replaceAll(">", " ".repeat(step)).replace(/^(?=.)/gm, margin);
      const text = mark + wrap.replace("@", body).replaceAll("\n", eol);
      const before = parse(text.slice(mark.length)) ?? {};
      const entry = { [name]: { list: [name] } };
      const lines = `${isList ? "- " : ""}${scalarText(name)}:\n    list: [${scalarText(name)}] # why`;

      const edit = addEntries(text, "key", lines);
      const result = applyEdit(text, edit);
      const key = isList ? [...(before.key ?? []), entry] : { ...before.key, ...entry };
      assert.deepEqual(parse(result.slice(mark.length)), { ...before, key });
      const dropped = text.slice(edit.offset, edit.offset + edit.length).replace(/^ *(?:null|~|\{ ?\}|\[ ?\])/, "");
      assert.ok(edit.text.startsWith(dropped) && result.startsWith(mark));
      if (text.includes("\r\n")) assert.doesNotMatch(result, /(?<!\r)\n/);
    });
    fc.assert(property, { seed: 1207, numRuns: 2000 });
  }).timeout(60_000);

  it("adds to a file that is written as JSON", () => {
    for (const tools of ["", ', "tools": null', ', "tools": {}', ', "tools":']) {
      assert.deepEqual(parse(added(`{ "version": 1${tools} }`)), { version: 1, tools: { b: { target: "b:{id}" } } });
    }
  });
});
