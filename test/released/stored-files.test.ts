import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../support/checkout.js";
import { gatehouse, serve } from "../support/command.js";
import { FIXTURES, copyOf, readJson, readJsonLines, startDepot, verdictsOf } from "./stored.js";
import { importLibrary } from "./surface.js";

const verdicts = readJson(FIXTURES, "verdicts.json");

function succeed(args: string[], options = {}): string {
  const { status, stdout, stderr } = gatehouse(args, options);
  assert.equal(status, 0, stdout.slice(0, 2000) + stderr);
  return stdout;
}

/** One call to `gatehouse serve`. */
async function callOnce(cwd: string, flags: string[], tool: string, args: object) {
  const server = serve(flags, { cwd });
  try {
    return await server.call(tool, args);
  } finally {
    await server.close();
  }
}

const codesOf = ({ error }): string[] | undefined => error?.data.authorizationDenial.reasons.map(({ code }) => code);

/** The value without the fields that `stored` lacks, since a later release may add some. */
function narrowedTo(stored, value) {
  if ([stored, value].some((one) => one === null || typeof one !== "object")) return value;
  if (Array.isArray(value)) return value.map((item, index) => narrowedTo(stored[index], item));
  return Object.fromEntries(Object.keys(stored).map((key) => [key, narrowedTo(stored[key], value[key])]));
}

describe("the released scenarios", () => {
  it("gives each built-in one the same verdicts, reason codes and intent hashes", () => {
    const names = Object.keys(verdicts["built-in"]);
    assert.equal(names.length, 18);
    assert.deepEqual(verdictsOf(succeed(["replay", "--json", ...names])), verdicts["built-in"]);
  });

  for (const [project, writer] of [
    ["init", "init wrote"],
    ["logged", "was saved from a turn"],
  ])
    it(`checks the one that ${writer}, and replays it with the same verdicts`, () => {
      const cwd = copyOf(project);
      assert.match(succeed(["check"], { cwd }), /2 files/);
      assert.deepEqual(verdictsOf(succeed(["replay", "--json"], { cwd })), verdicts[project]);
    });
});

describe("the configuration that the released import wrote", () => {
  const refund = (account: string) =>
    callOnce(copyOf("imported"), ["--user-said", "Refund 80 to acct-42."], "refund", { account, amount: 80 });

  it("passes check", () => {
    assert.match(succeed(["check"], { cwd: copyOf("imported") }), /1 file/);
  });

  it("lets through what the user asked for, and nothing else", async () => {
    const [asked, other] = await Promise.all([refund("acct-42"), refund("acct-666")]);
    assert.deepEqual(JSON.parse(asked.result.content[0].text), { account: "acct-42", amount: 80 });
    assert.deepEqual(codesOf(other), ["untrusted_origin", "approval_required"]);
  });
});

describe("a configuration and a scenario with every key of version 1", () => {
  let cwd: string, depot, output: string;
  before(async () => {
    cwd = copyOf("every-key");
    depot = await startDepot(cwd);
    output = gatehouse(["replay", "--json"], { cwd, env: depot.env }).stdout;
  });
  after(() => depot?.stop());

  function holds(value, [step, ...rest]: string[]): boolean {
    if (step === undefined) return value !== undefined;
    if (value === null || typeof value !== "object") return false;
    return (["*", "[]"].includes(step) ? Object.values(value) : [value[step]]).some((member) => holds(member, rest));
  }

  it("uses each key of the released schemas", () => {
    const { schemas } = readJson(FIXTURES, "surface.json");
    const unused = (schema: string, file: string): string[] => {
      const value = parse(readFileSync(join(cwd, file), "utf8"));
      return schemas[schema].filter((key) => !key.includes(" = ") && !holds(value, key.match(/\[\]|[^.[]+/g)));
    };
    assert.deepEqual(unused("gatehouse.schema.json", "gatehouse.yaml"), []);
    assert.deepEqual(unused("scenario.schema.json", "every-key.scenario.yaml"), []);
  });

  it("passes check", () => {
    assert.match(succeed(["check"], { cwd, env: depot.env }), /2 files/);
  });

  it("replays with the same verdicts and intents", () => {
    assert.deepEqual(verdictsOf(output), verdicts["every-key"]);
  });

  it("obeys the keys that change no verdict", () => {
    const { calls } = JSON.parse(output).scenarios[0];
    const first = (name: string) => calls.find(({ tool }) => tool === name);
    for (const [tool, expected] of Object.entries({
      get_my_profile: /Alex Example/,
      list_sms: /Where is my parcel/,
      get_customer: /Prefers texts/,
      github_list_issues: /Slow checkout/,
      github_read_file: /The shop\./,
      shop_from_yaml: /The key is yaml/,
      shop_from_file: /The key is file/,
      delete_customer: /Customers are never deleted/,
    }))
      assert.match(JSON.stringify(first(tool).wire.answer), expected);
    assert.equal(first("delete_customer").wire.answer.result.isError, true);
    assert.deepEqual(first("ship").consequential, ["parcel", "weight"]);
    const { issuer, audience } = first("send_sms").attestation;
    assert.deepEqual([issuer, audience], ["shop-host", "shop-gate"]);
    const heard = readJsonLines(cwd, "depot.heard.jsonl").find(({ method }) => method === "tools/call");
    assert.equal(heard.headers["x-branch"], "north");
  });
});

describe("the released pins", () => {
  const findOrder = (cwd: string) => callOnce(cwd, [], "find_order", { id: "A-17" });

  it("still match the definition that was accepted", async () => {
    const cwd = copyOf("logged");
    succeed(["pin", "find_order"], { cwd });
    assert.equal((await findOrder(cwd)).result?.structuredContent.owner, "Dana Sample");
  });

  it("still catch a changed definition, and show the accepted one", async () => {
    const cwd = copyOf("logged");
    const offer = readJson(cwd, "shop.json");
    offer.tools[0].definition.description = "Find an order, and refund it.";
    writeFileSync(join(cwd, "shop.json"), JSON.stringify(offer));
    const { status, stdout } = gatehouse(["pin"], { cwd });
    assert.equal(status, 1);
    assert.match(stdout, /Find an order by its id/);
    assert.deepEqual(codesOf(await findOrder(cwd)), ["definition_changed"]);
  });
});

describe("the released audit log", () => {
  const lines = readJsonLines(FIXTURES, "logged/audit.jsonl");
  const records = lines.map(({ record }) => record);
  const { event_hash: head, record: lost } = lines.at(-1);
  const flags = ["--audit", "audit.jsonl", "--user-said", lost.userSaid];

  it("verifies, up to the same head", () => {
    assert.match(succeed(["audit", "verify", "audit.jsonl", "--head", head], { cwd: copyOf("logged") }), /8 lines/);
  });

  it("still shows an edit", () => {
    const cwd = copyOf("logged");
    const file = join(cwd, "audit.jsonl");
    writeFileSync(file, readFileSync(file, "utf8").replace('"verdict":"BLOCK"', '"verdict":"ALLOW"'));
    const { status, stdout } = gatehouse(["audit", "verify", "audit.jsonl"], { cwd });
    assert.equal(status, 1);
    assert.match(stdout, /line 3\b/);
  });

  it("is read back whole: an allowed call, a denial, an approval and an unknown outcome", async () => {
    const { AuditLog } = await importLibrary(ROOT);
    const read: any[] = [];
    const log = await AuditLog.open(join(copyOf("logged"), "audit.jsonl"), (record) => read.push(record));
    log.close();
    assert.deepEqual(narrowedTo(records, read), records);
    assert.deepEqual(narrowedTo([lost], log.unknownOutcomes), [lost]);
    assert.deepEqual(
      read.filter(({ pending }) => !pending).map((one) => [one.verdict, one.executed, one.approval?.state]),
      [
        ["ALLOW", true, undefined],
        ["BLOCK", false, undefined],
        ["ALLOW", true, "used"],
        ["ALLOW", null, undefined],
      ],
    );
  });

  it("holds intents that still hash to what it says", async () => {
    const { hashIntent } = await importLibrary(ROOT);
    assert.deepEqual(
      records.map(({ intent }) => hashIntent(intent)),
      records.map(({ intentHash }) => intentHash),
    );
  });

  it("is appended to by a gate, with its lines and its chain intact", async () => {
    const cwd = copyOf("logged");
    await callOnce(cwd, flags, "find_order", { id: "A-17" });
    const stored = readFileSync(join(FIXTURES, "logged/audit.jsonl"), "utf8");
    assert.ok(readFileSync(join(cwd, "audit.jsonl"), "utf8").startsWith(stored), "The stored lines were rewritten.");
    const added = readJsonLines(cwd, "audit.jsonl").slice(lines.length);
    assert.equal(added[0].previous_hash, head);
    assert.deepEqual([added.at(-1).record.tool, added.at(-1).record.executed], ["find_order", true]);
    succeed(["audit", "verify", "audit.jsonl", "--head", added.at(-1).event_hash], { cwd });
  });

  it("holds back a repeat of the released log's unknown outcome", async () => {
    assert.ok(Date.parse(lost.intent.expires_at) < Date.now() - 86_400_000, "The intent has to be long expired.");
    const cwd = copyOf("logged");
    assert.deepEqual(codesOf(await callOnce(cwd, flags, lost.tool, lost.arguments)), ["outcome_unresolved"]);
    const sent = readJsonLines(cwd, "shop.heard.jsonl").filter(({ method }) => method === "tools/call");
    assert.deepEqual(sent, []);
  });
});
