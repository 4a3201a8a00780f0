import assert from "node:assert/strict";
import { Document, parse, visit } from "yaml";
import { applyEdit } from "../../sandbox/yaml/add-entries.js";
import { editBetween, setValue, withValueAt } from "../../sandbox/yaml/set-value.js";

const DATA = {
  version: 1,
  tools: {
    mail: {
      target: "a: #b",
      sensitive: { to: ["user"], body: { kind: "text", hosts: ["a.example"] } },
      returns: { id: "records" },
    },
  },
  rules: [
    { id: "all", verdict: "ALLOW" },
    { id: "ask", when: "args.n > 1", verdict: "ESCALATE" },
  ],
};
const MAIL = ["tools", "mail"];
const CHANGES = [
  [
    [...MAIL, "sensitive", "to"],
    ["user", "records"],
  ],
  [[...MAIL, "sensitive", "to"], { allow: ["user"], values: ["a, b: 'c' #d"] }],
  [[...MAIL, "sensitive", "to"], undefined],
  [[...MAIL, "sensitive", "body"], undefined],
  [[...MAIL, "sensitive", "body", "values"], ["no"]],
  [[...MAIL, "returns", "id"], undefined],
  [[...MAIL, "returns", "rows[].id"], "records"],
  [[...MAIL, "public"], false],
  [["tools", "new"], { target: "t", sensitive: { to: ["user"] } }],
  [["host", "channels"], ["sms"]],
  [["rules", 0, "when"], "!(tool == 'mail')"],
  [["rules", 1, "when"], "(args.n > 1\n) && true"],
  [["rules"], [...DATA.rules, { id: "more", tools: ["mail"], verdict: "ALLOW" }]],
];

/** Collections from this depth on are in brackets, and each value outside them has a comment. */
function layout(flowFrom, options) {
  const document = new Document(DATA);
  let comments = 0;
  const depthOf = (path) => path.filter((node) => node.items).length;
  visit(document, {
    Collection: (_, node, path) => void (node.flow = depthOf(path) >= flowFrom),
    Scalar(key, node, path) {
      if (key !== "key" && depthOf(path) <= flowFrom) node.comment = ` note ${++comments}.`;
    },
  });
  return document.toString(options);
}

describe("setting one value of a YAML file", () => {
  it("changes only that value, and keeps every comment, in any layout", () => {
    const layouts = [0, 2, 3, 4, 9].flatMap((flowFrom) => [
      layout(flowFrom, {}),
      layout(flowFrom, { indent: 4, indentSeq: false }),
    ]);
    for (const text of [...layouts, ...layouts.map((one) => `\uFEFF${one.trimEnd().replaceAll("\n", "\r\n")}`)])
      for (const [path, value] of CHANGES) {
        const changed = setValue(text, path, value, "gatehouse.yaml");
        assert.deepEqual(parse(changed), withValueAt(DATA, path, value), changed);
        for (const comment of text.match(/# note \d+\./g) ?? []) assert.ok(changed.includes(comment), changed);
        assert.equal(/(?<!\r)\n/.test(changed), !text.includes("\r"), changed);
        assert.equal(applyEdit(text, editBetween(text, changed)), changed);
      }
  });

  it("refuses where an anchor would carry the change to another place", () => {
    const text = "tools:\n  a: &same { target: x }\n  b: *same\n";
    assert.throws(
      () => setValue(text, ["tools", "a", "target"], "y", "gatehouse.yaml"),
      /gatehouse\.yaml:2:.*anchor or alias/,
    );
  });
});
