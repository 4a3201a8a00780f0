import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import * as z from "zod";
import { Secrets } from "../../sandbox/record/secrets.js";
import { codesOf, configFrom, openSandbox } from "../support/sandbox.js";

const anyTool = (name) =>
  name === "absent"
    ? undefined
    : { definition: { name }, argumentsSchema: z.unknown(), server: "own", invoke: () => ({ result: {} }) };

function gateWith(binding, { user = "Hello", more = "", ...options } = {}) {
  const config = configFrom(
    `version: 1\n${more}\ntools: { act: { target: act, ${binding} } }\nrules: [{ id: all, tools: [act], verdict: ALLOW }, { id: no, tools: [never], verdict: BLOCK }]`,
  );
  const { call, state } = openSandbox({ config, user, tool: anyTool, ...options });
  const verdictsOf = (name, values) =>
    Promise.all(values.map(async (value) => (await call("act", { [name]: value })).verdict));
  return { call, state, verdictsOf, folder: dirname(config.file) };
}

describe("an argument's limits", () => {
  it("keep a path under its folders, after each .. and whoever named it", async () => {
    const { verdictsOf, folder } = gateWith("sensitive: { path: { kind: path, under: [src, /tmp/out] } }", {
      user: "Use ../a.txt",
    });
    assert.deepEqual(
      await verdictsOf("path", ["src", "./src/a/../b", join(folder, "src/a"), "/tmp/out/a", ["src/a", "src/b"]]),
      Array(5).fill("ALLOW"),
    );
    const outside = [
      "../a.txt",
      "src/../a",
      "src2/a",
      "src\\..\\..\\a",
      "~/src/a",
      "https://example.org/src",
      ["src/a", "b"],
    ];
    assert.deepEqual(await verdictsOf("path", outside), Array(7).fill("ESCALATE"));
  });

  it("keep a link or an address at its hosts, as a browser reads them", async () => {
    const links = [
      "https://a.example.com/x",
      "B.EXAMPLE.COM",
      "https://example.com",
      "https://a.example.com.example.net",
      "https://a.example.com@example.net",
      "https://notexample.com",
      "file:///a.example.com",
    ];
    const { verdictsOf } = gateWith(
      'sensitive: { url: { kind: url, allow: [user], hosts: ["*.example.com"] }, to: { kind: email, hosts: [Example.org] } }',
      { user: `${links.join(" ")} a@example.org a@example.net` },
    );
    assert.deepEqual(await verdictsOf("url", links), ["ALLOW", "ALLOW", ...Array(5).fill("BLOCK")]);
    assert.deepEqual(await verdictsOf("to", ["a@example.org", "a@example.net"]), ["ALLOW", "ESCALATE"]);
  });

  it("keep a statement to its effects, and say which limit it passed", async () => {
    const { call } = gateWith("sensitive: { query: { kind: sql, effects: [read] } }");
    assert.equal((await call("act", { query: "SELECT 1" })).verdict, "ALLOW");
    const { reasons } = await call("act", { query: "INSERT INTO a VALUES (1)" });
    assert.deepEqual(reasons[0], {
      code: "outside_limits",
      field: "params.arguments.query",
      detail: "effects",
      message: "Argument 'query' writes, and the binding only lets it read.",
    });
  });

  it("cannot be put on a kind that they would not hold", () => {
    assert.throws(() => gateWith("sensitive: { a: { kind: text, under: [.] } }"), /"under" needs the kind path/);
    assert.throws(() => gateWith("sensitive: { a: [listed] }"), /Only an argument with a "kind" can be listed/);
    assert.throws(
      () => gateWith('sensitive: { a: { kind: url, hosts: ["https://a.org"] } }'),
      /no scheme, port or path/,
    );
  });
});

describe("a nested argument", () => {
  it("is guarded in each item, with a kind or without", async () => {
    const { call } = gateWith('sensitive: { "mails[].to": email, "by.*": [user] }', { user: "Mail ann@example.com" });
    const { verdict, originTags } = await call("act", {
      mails: [{ to: "ann@example.com", cc: "x@example.net" }],
      by: { a: "Mail" },
    });
    assert.deepEqual([verdict, originTags], ["ALLOW", { "mails[].to": "user", "by.*": "user" }]);
    const { reasons, summary } = await call("act", { mails: [{ to: "ann@example.com" }, { to: "eve@example.net" }] });
    assert.equal(reasons[0].field, "params.arguments.mails[].to");
    assert.match(summary, /'mails\[\]\.to' cannot be shown/);
  });

  it("has no origin to trace while it is empty", async () => {
    const { verdictsOf } = gateWith("sensitive: { to: { kind: email, allow: [user] } }");
    assert.deepEqual(await verdictsOf("to", ["", " ", [], [""], null]), Array(5).fill("ALLOW"));
  });
});

describe("a binding with free", () => {
  it("has a person asked about any argument that it does not name, at any depth", async () => {
    const { call } = gateWith('sensitive: { "rows[].text": text }, free: [options, "rows[].size"]');
    assert.equal(
      (await call("act", { rows: [{ text: "a", size: 1, none: null }], options: { any: 1 }, empty: "" })).verdict,
      "ALLOW",
    );
    const { verdict, reasons } = await call("act", { rows: [{ text: "a", bcc: "b" }], bcc: ["c"] });
    const unknown = reasons.flatMap(({ code, field }) => (code === "unknown_argument" ? field : []));
    assert.deepEqual([verdict, unknown], ["ESCALATE", ["params.arguments.rows[].bcc", "params.arguments.bcc"]]);
    assert.equal((await call("act", { rows: "in another shape" })).verdict, "ESCALATE");
  });
});

describe("a tool with no binding, under unbound: ESCALATE", () => {
  it("runs once a person approves, unless a rule blocks it or nothing stands behind it", async () => {
    const { call } = gateWith("free: []", { more: "unbound: ESCALATE" });
    assert.deepEqual(codesOf(await call("added", { a: 1 })), ["MCP_TOOL_NOT_BOUND", "approval_required"]);
    const askPerson = async () => true;
    const verdicts = await Promise.all(
      ["added", "never", "absent"].map(async (name) => (await call(name, {}, { askPerson })).verdict),
    );
    assert.deepEqual(verdicts, ["ALLOW", "BLOCK", "REFUSED"]);
  });
});

describe("the form that was compared", () => {
  it("does not show a secret in another spelling", async () => {
    const shown = [];
    const { call, state } = gateWith("sensitive: { url: url }", { onRecord: (record) => shown.push(record) });
    state.config = { ...state.config, secrets: new Secrets([{ name: "TEAM", value: "Blue-Heron" }]) };
    await call("act", { url: "https://Blue-Heron.example.org/" });
    assert.doesNotMatch(JSON.stringify(shown), /heron/i);
  });
});
