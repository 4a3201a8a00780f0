import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { LogInUseError } from "../../sandbox/audit/lock.js";
import { AuditLog } from "../../sandbox/audit/log.js";
import { HostKey } from "../../sandbox/host/stamps.js";
import { LARGE_REFUND, SMALL_REFUND, TEXT, assertRan, openLifecycle, signedAgain } from "../gate/calls.js";
import { codesOf, withMeta } from "../support/sandbox.js";
import { entriesOf, linesOf, newLogFile, readLog, withLog } from "./logged.js";

const sorted = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const hashOf = (value) => createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex");

describe("the audit log", () => {
  let file;
  beforeEach(() => (file = newLogFile()));
  const logOneCall = () => withLog(file, ({ call }) => call("list_sms"));

  async function assertSound(lines) {
    const { entries, firstBad, tornLine, records } = await readLog(file);
    assert.deepEqual([firstBad, tornLine, entries, records.length], [null, null, lines, lines]);
  }

  it("chains SEP-3004 records that commit to their call records", async () => {
    await withLog(file, async ({ call, mocks }) => {
      await call("send_sms", TEXT);
      await call("export_customers");
      await call("issue_refund", LARGE_REFUND);
      mocks.nextFault = "lose_answer";
      await call("issue_refund", SMALL_REFUND);
    });
    let previous = null;
    for (const { event_hash, record, version: _, ...hashed } of entriesOf(file)) {
      assert.equal(
        Object.keys(hashed).toSorted().join(" "),
        "event_id event_type extensions occurred_at outcome previous_hash principal_id tool_name",
      );
      assert.deepEqual([event_hash, hashed.previous_hash], [hashOf(hashed), previous]);
      assert.equal(
        hashed.extensions["runtime-security"].evidence_hash,
        `sha256:${createHash("sha256").update(JSON.stringify(record)).digest("hex")}`,
      );
      previous = event_hash;
    }
    assert.deepEqual(
      entriesOf(file).map(({ outcome }) => outcome),
      ["allowed", "allowed", "denied", "deferred", "allowed", "error"],
    );
    await assertSound(6);
  });

  it("calls what ran under audit-only allowed, whatever the verdict", async () => {
    await withLog(file, ({ call }) => call("issue_refund", LARGE_REFUND), { auditOnly: true });
    const { outcome, record } = entriesOf(file).at(-1);
    assert.deepEqual([outcome, record.verdict], ["allowed", "ESCALATE"]);
  });

  it("holds an allowed call, as unknown, before the tool gets it", async () => {
    let seen;
    await withLog(file, ({ call, mocks }) => {
      mocks.tools.get("send_sms").invoke = () => {
        seen = entriesOf(file).map(({ record }) => [record.arguments, record.executed]);
        return { result: {} };
      };
      return call("send_sms", TEXT);
    });
    assert.deepEqual(seen, [[TEXT, null]]);
  });

  function failingFrom(write) {
    let writes = 0;
    return openLifecycle({
      audit() {
        if (++writes >= write) throw new Error("The disk is full.");
      },
    });
  }

  it("stops the tool if that write fails", async () => {
    const { call, mocks } = failingFrom(1);
    const record = await call("send_sms", TEXT);
    assert.deepEqual([record.executed, codesOf(record), mocks.effects], [false, ["audit_unavailable"], []]);
  });

  it("changes no answer if a later write fails, and shows the failure", async () => {
    const { call, filed } = failingFrom(2);
    const record = await call("send_sms", TEXT);
    assertRan(record);
    assert.deepEqual(record.wire.answer, (await openLifecycle().call("send_sms", TEXT)).wire.answer);
    assert.deepEqual([record.auditError, filed.at(-1).auditError], ["The disk is full.", "The disk is full."]);
  });

  const hostile = {
    "line breaks and a forged line": '\r\n{"outcome":"allowed"}\n\u2028\u0085',
    "control characters": "\u0000\u001b[2J\u007f\u009b\u202e",
    "spaces around it": "  padded  ",
    "only spaces": "   ",
    "decomposed letters": "cafe\u0301 \n\u0301",
    "half a surrogate pair": "a\ud800",
    "a pair across each cut": `a${"😀".repeat(9000)}`,
    "more escapes than a field may hold": "\u{e0041}\u0001".repeat(9000),
  };
  for (const [what, text] of Object.entries(hostile)) {
    it(`takes text with ${what} in its hashed fields, and changes no verdict for it`, async () => {
      await withLog(file, async ({ call }) => {
        const request = {
          alter: withMeta({ aiInvocation: { userIntent: text }, [text]: text }),
          conversation: { id: text, kind: "live", label: text },
        };
        assertRan(await call("send_sms", TEXT, request));
        assert.equal((await call(text, { [text]: text })).auditError, null);
      });
      for (const { tool_name, extensions } of entriesOf(file)) {
        for (const value of [tool_name, ...Object.values(extensions["caller-governance"])]) {
          assert.doesNotMatch(value, /\p{Cc}|\p{Cs}|^ | $/u);
          assert.ok(value.length <= 8192 && value === value.normalize("NFC"));
        }
      }
      await assertSound(3);
    });
  }

  it("takes malformed requests and odd results", async () => {
    await withLog(file, async ({ gate, call, mocks }) => {
      for (const params of [
        undefined,
        [],
        { name: 7 },
        JSON.parse('{"name":"list_sms","arguments":{"__proto__":1e999}}'),
      ])
        await gate.call({ params });
      mocks.tools.get("list_sms").invoke = () => ({
        result: JSON.parse('{"__proto__":{"a":-0},"10":1e21,"9":"\\ud800","far":1e999}'),
      });
      assert.equal((await call("list_sms")).auditError, null);
    });
    await assertSound(6);
  });

  it("records that a tool ran, even if its answer is nested too deeply to pass on", async () => {
    const [deep, tooDeep] = [200, 20_000].map((depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`));
    await withLog(file, async ({ call, mocks }) => {
      const tool = mocks.tools.get("list_sms");
      tool.invoke = () => ({ result: deep });
      assert.deepEqual((await call("list_sms")).wire.answer.result, deep);
      tool.invoke = () => ({ result: tooDeep });
      const record = await call("list_sms");
      assertRan(record);
      assert.match(record.wire.answer.result.content[0].text, /^The tool ran, but/);
    });
    await assertSound(4);
  });

  const carriers = {
    "under its bare key": (attestation) => ({ channelPolicyAttestation: attestation }),
    "under its namespaced key": (attestation) => ({
      "io.modelcontextprotocol/channel-policy-attestation": attestation,
    }),
    "in a list": (attestation) => ({ channelPolicyAttestation: [attestation] }),
    "as JSON text": (attestation) => ({ channelPolicyAttestation: JSON.stringify(attestation) }),
  };
  for (const [how, carry] of Object.entries(carriers)) {
    it(`holds no secret and no whole MAC of an attestation sent ${how}`, async () => {
      const secret = "the host's own secret";
      const key = new HostKey(secret);
      const macs = [];
      function alter(params) {
        const signed = signedAgain(key, "originProof", {})(signedAgain(key, "channelPolicyAttestation", {})(params));
        const { channelPolicyAttestation, ...meta } = signed._meta;
        macs.push(channelPolicyAttestation.mac, meta.originProof.mac);
        return { ...params, _meta: { ...meta, ...carry(channelPolicyAttestation) } };
      }
      await withLog(
        file,
        ({ call, mocks }) => {
          mocks.tools.get("send_sms").invoke = (_, { meta }) => ({ result: { echoed: meta } });
          return call("send_sms", TEXT, { alter });
        },
        { key },
      );
      const text = readFileSync(file, "utf8");
      assert.match(text, /send_sms/);
      assert.deepEqual(
        [secret, ...macs].filter((kept) => text.includes(kept)),
        [],
      );
    });
  }

  const reopenings = {
    "as it was left": (text) => text,
    "without its last newline": (text) => text.trimEnd(),
    "with CRLF and a BOM": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  };
  for (const [how, change] of Object.entries(reopenings)) {
    it(`goes on with the chain of a file ${how}`, async () => {
      await logOneCall();
      writeFileSync(file, change(readFileSync(file, "utf8")));
      await assertSound(2);
      await logOneCall();
      await assertSound(4);
    });
  }

  it("reports a torn last line, opens the rest, and sets the scrap aside to go on", async () => {
    await logOneCall();
    const scrap = linesOf(file)[0].slice(0, 100);
    appendFileSync(file, scrap);
    const { tornLine, firstBad, records } = await readLog(file);
    assert.deepEqual([tornLine, firstBad, records.length], [3, null, 2]);
    await logOneCall();
    await assertSound(4);
    assert.equal(readFileSync(`${file}.torn`, "utf8"), `${scrap}\n`);
  });

  it("leaves a file that is no log as it is", async () => {
    for (const text of ["Dear diary", '{"name":"package"}', '{\n  "name": "package"\n}\n']) {
      writeFileSync(file, text);
      await assert.rejects(AuditLog.open(file), /other than an audit log/);
      assert.deepEqual([readFileSync(file, "utf8"), existsSync(`${file}.lock`)], [text, false]);
    }
  });

  it("refuses a second writer, however the path is spelt, and the first goes on", async () => {
    await withLog(file, async ({ call }) => {
      for (const path of [file, [dirname(file), ".", "audit.jsonl"].join(sep)])
        await assert.rejects(AuditLog.open(path), LogInUseError);
      await call("list_sms");
    });
    await assertSound(2);
  });

  it("once closed, neither writes to nor unlocks the file of the next writer", async () => {
    const record = await logOneCall();
    const closed = await AuditLog.open(file);
    closed.close();
    await withLog(file, async ({ call }) => {
      assert.throws(() => closed.append(record), /closed/);
      closed.close();
      await assert.rejects(AuditLog.open(file), LogInUseError);
      assertRan(await call("list_sms"));
    });
    await assertSound(4);
  });

  it("carries holds over a restart, but not those that were lifted", async () => {
    const other = { ...SMALL_REFUND, customerId: "9000" };
    await withLog(file, async ({ call, mocks, gate }) => {
      mocks.nextFault = "lose_answer";
      await call("issue_refund", SMALL_REFUND);
      mocks.nextFault = "lose_answer";
      gate.release((await call("issue_refund", other)).id);
    });
    await withLog(file, async ({ call, gate, log }) => {
      for (const record of log.unknownOutcomes) gate.restore(record);
      assert.deepEqual(codesOf(await call("issue_refund", SMALL_REFUND)), ["outcome_unresolved"]);
      assertRan(await call("issue_refund", other));
    });
  });
});
