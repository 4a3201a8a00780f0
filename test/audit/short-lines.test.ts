import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { AuditLog } from "../../sandbox/audit/log.js";
import { pack, unpack } from "../../sandbox/audit/packing.js";
import { readRecordAt } from "../../sandbox/audit/whole-log.js";
import { DEMO_CONFIG } from "../../sandbox/config/locate.js";
import { reported } from "../../sandbox/gate/hand-over.js";
import { Secrets } from "../../sandbox/record/secrets.js";
import { LARGE_REFUND, SMALL_REFUND, TEXT, begin, openLifecycle } from "../gate/calls.js";
import { gatehouse, serve } from "../support/command.js";
import { recordsOf } from "../support/logged-records.js";
import { MY_PHONE } from "../support/sandbox.js";
import { tempFolder } from "../support/temp-folder.js";
import { entriesOf, linesOf, newLogFile, readLog } from "./logged.js";

const asJson = (value) => JSON.parse(JSON.stringify(value));

async function written(records) {
  const file = newLogFile();
  const log = await AuditLog.open(file, undefined, { lines: "short" });
  const extents = records.map((record) => log.append(record));
  log.close();
  return { file, extents };
}

/** An allowed call, a denied one, an approved one, a lost one that is released, and two that an agent runs. */
async function everyKindOfRecord() {
  const sandbox = openLifecycle({ isWatched: () => true });
  await sandbox.call("send_sms", TEXT);
  await sandbox.call("export_customers");
  const { finished, pending } = await begin(sandbox, "issue_refund", LARGE_REFUND);
  sandbox.gate.answer(pending.id, true);
  await finished;
  sandbox.mocks.nextFault = "lose_answer";
  sandbox.gate.release((await sandbox.call("issue_refund", SMALL_REFUND)).id);
  const hooked = [{ content: [] }, undefined].flatMap((result, index) => {
    const first = { ...sandbox.filed[0], id: `hooked#${index}`, grant: null, dispatchedBy: "agent" };
    return [first, reported(first, result)];
  });
  return [...sandbox.filed, ...hooked];
}

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom("__proto__", "toJSON", "packed", "7", "\ud800", "\udc00a", '"\\\n', "x".repeat(500)),
);
const { json, object } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.double(),
    fc.integer(),
    fc.constantFrom(null, true, 0.125),
    tie("list"),
    tie("object"),
  ),
  list: fc.array(tie("json"), { maxLength: 4 }),
  object: fc
    .array(fc.tuple(fc.oneof(text, fc.constantFrom("id", "parameters")), tie("json")), { maxLength: 4 })
    .map(Object.fromEntries),
}));

describe("short lines", () => {
  it("are those of a call that was dispatched or handed over, unless they hold calls back", async () => {
    const { file } = await written(await everyKindOfRecord());
    assert.deepEqual(
      entriesOf(file)
        .map(({ version, record }) => `${version}${record.version}`)
        .join(" "),
      "22 22 11 11 22 22 22 11 11 22 22 22 22",
    );
  });

  it("give back the records that were written, in order and one at a time", async () => {
    const kinds = await everyKindOfRecord();
    const property = fc.asyncProperty(
      object,
      object,
      json,
      text,
      fc.boolean(),
      async (args, meta, result, said, conceals) => {
        const secrets = new Secrets(conceals ? [{ name: "PHONE", value: MY_PHONE }] : []);
        const originTags = Object.fromEntries(Object.keys(args).map((name) => [name, "user"]));
        const records = kinds.map((record) =>
          secrets.concealRecord({
            ...record,
            arguments: { ...record.arguments, ...args },
            userSaid: said,
            originTags,
            summary: record.summary + said,
            intent: record.intent && { ...record.intent, action: { ...record.intent.action, parameters: args } },
            wire: { id: said, meta, answer: record.wire.answer && { result } },
          }),
        );
        const { file, extents } = await written(records);
        const read = await readLog(file);
        assert.deepEqual([read.firstBad, read.records], [null, asJson(records)]);
        for (const [index, { id }] of records.entries())
          assert.deepEqual(await readRecordAt(file, extents[index], id), asJson(records[index]));
        assert.equal(entriesOf(file).filter(({ version }) => version === 2).length, 9);
      },
    );
    await fc.assert(property, { seed: 3004, numRuns: 60 });
  });

  it("lose no field that changes, comes or goes between the two", async () => {
    const [first, last] = await everyKindOfRecord();
    const changes = [
      { turnId: "another" },
      { remedies: ["Try again."] },
      { grant: null },
      { conversation: { ...last.conversation, label: "another" } },
      { wire: { ...last.wire, meta: null } },
      { steps: last.steps.slice(1) },
      { steps: last.steps.with(-1, { ...last.steps.at(-1), detail: "", at: { file: "x", line: 1, column: 1 } }) },
    ];
    const records = [...changes.flatMap((change) => [first, { ...last, ...change }]), { ...first, remedies: [] }, last];
    assert.deepEqual((await readLog((await written(records)).file)).records, asJson(records));
  });

  it("take under 4,000 bytes for a call under serve, keep the much-used fields plain, and are shown in full", async () => {
    const config = `${"a-folder-with-a-long-name/".repeat(8)}gatehouse.yaml`;
    const demo = readFileSync(DEMO_CONFIG, "utf8");
    const cwd = tempFolder({ [config]: demo, "full.yaml": "version: 1\nextends: demo\nhistory: { lines: full }\n" });
    for (const [file, log] of [
      [config, "short.jsonl"],
      ["full.yaml", "full.jsonl"],
    ]) {
      const server = serve(["--config", file, "--audit", log, "--user-said", `Text ${MY_PHONE} when it ships.`], {
        cwd,
      });
      await server.call("send_sms", { to: MY_PHONE, body: "Good news: your order has left the warehouse." });
      await server.close();
    }
    const { length } = readFileSync(`${cwd}/short.jsonl`);
    assert.ok(length < 4000, `${length} bytes`);
    assert.deepEqual(
      entriesOf(`${cwd}/full.jsonl`).map(({ version, record }) => [version, record.steps.length]),
      [
        [1, 9],
        [1, 9],
      ],
    );

    const shown = gatehouse(["audit", "show", "short.jsonl"], { cwd })
      .stdout.trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.deepEqual(shown, recordsOf(readFileSync(`${cwd}/short.jsonl`, "utf8")));
    const always = "id at pending tool arguments verdict executed intentHash";
    const atLast = `${always} target originTags reasons denial enforced mode summary approval retryOf reconciliation wire.id wire.answer conversation.id`;
    for (const [index, { record }] of entriesOf(`${cwd}/short.jsonl`).entries())
      for (const path of [always, atLast][index].split(" ")) {
        const valueIn = (whole) => path.split(".").reduce((part, key) => part[key], whole);
        assert.deepEqual(valueIn(record), valueIn(shown[index]), path);
      }
  });

  const damage = {
    "is not JSON": (line) => line.slice(0, 900),
    "has lost a piece of what is packed": (line) => line.replace(/"packed":"[^"]{30}/, '"packed":"'),
    "has nothing packed": (line) => line.replace('"packed":', '"packed":7,"was":'),
  };
  for (const [how, change] of Object.entries(damage)) {
    it(`still show a call's outcome if its first line ${how}`, async () => {
      const { file } = await written((await everyKindOfRecord()).slice(0, 2));
      const [first, last] = linesOf(file);
      writeFileSync(file, `${change(first)}\n${last}\n`);
      const { firstBad, head, records } = await readLog(file);
      const { tool, executed, arguments: args } = records.at(-1);
      assert.deepEqual(
        [firstBad.line, head, tool, executed, args],
        [1, JSON.parse(last).event_hash, "send_sms", true, TEXT],
      );
    });
  }
});

describe("packing", () => {
  it("neither writes nor reads a short line that stands for many megabytes", () => {
    const huge = ["x".repeat(5_000_000)];
    assert.equal(pack(huge), undefined);
    assert.throws(() => unpack(deflateRawSync(JSON.stringify(huge)).toString("base64")), /larger than/);
  });

  it("keeps the dictionary that stored lines were written with", () => {
    const value = {
      exposure: { untrusted: { kind: "tool" } },
      verdict: "ALLOW",
      executed: null,
      cannotReconcile: true,
    };
    assert.deepEqual(unpack("qwb5nnCfCWQe4ZoeuxUA"), value);
  });
});
