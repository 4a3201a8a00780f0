import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { AuditLog } from "../../sandbox/audit/log.js";
import { digestArguments } from "../../sandbox/intent/canonical.js";
import { Secrets } from "../../sandbox/record/secrets.js";
import { MY_PHONE, demoWith } from "../support/sandbox.js";
import { tempFolder } from "../support/temp-folder.js";
import { LARGE_REFUND, OTHER_LARGE_REFUND, OTHER_TEXT, SMALL_REFUND, TEXT, openLifecycle } from "./calls.js";

const CALLS = [
  { name: "send_sms", arguments: TEXT },
  { name: "send_sms", arguments: OTHER_TEXT },
  { name: "issue_refund", arguments: SMALL_REFUND },
  { name: "issue_refund", arguments: LARGE_REFUND },
  { name: "issue_refund", arguments: OTHER_LARGE_REFUND },
];
// Values of a server's variables. One is in each text's target, and the other in one text's body.
const SECRETS = [
  { name: "PHONE", value: MY_PHONE },
  { name: "WORD", value: OTHER_TEXT.body },
];
const needsPerson = (call) => call.arguments.amount > 500;

const anyCall = fc.constantFrom(...CALLS);
const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const send = step("send", { call: anyCall });
const resend = step("resend", { pick: fc.nat(3) });
const answer = step("answer", { pick: fc.nat(2), yes: fc.constantFrom(true, true, false) });
const jump = (...choices) => step("jump", { milliseconds: fc.constantFrom(...choices) });
const toggle = (...flags) => step("toggle", { flag: fc.constantFrom(...flags) });
const fault = (...faults) => step("fault", { fault: fc.constantFrom(...faults) });
const restart = step("restart");
const sendAgain = step("sendAgain");
const anyStep = fc.oneof(
  { weight: 6, arbitrary: send },
  { weight: 2, arbitrary: resend },
  { weight: 4, arbitrary: answer },
  step("sendWithStampsOf", { call: anyCall, other: anyCall }),
  step("sendAndSwap", { call: anyCall }),
  jump(1000, 61_000, 400_000, -1000, -61_000, -400_000),
  fault("fail_before_dispatch", "lose_answer", "lose_request"),
  restart,
  step("settle", { how: fc.constantFrom("reconcile", "release") }),
  toggle("watched", "diskFull", "blocked"),
  // Orders that single steps would seldom fall into.
  fc.tuple(send, jump(400_000), send, jump(-400_000), resend),
  fc.tuple(toggle("watched"), send, toggle("blocked"), answer),
  fc.tuple(fault("hang", "lose_answer"), send, restart, jump(1000, 400_000), sendAgain),
  fc.tuple(step("removeLog"), send, restart),
  fc.tuple(toggle("watched"), send, jump(61_000), answer),
);
const steps = fc.array(anyStep, { minLength: 10, maxLength: 40, size: "max" }).map((script) => script.flat());

/** Plays the steps. The model counts what the host stamped and what people approved, apart from the gate. */
async function play(
  script,
  configs,
  { locksOff = [], auditOnly = false, forgetsHolds = false, writesBlindly = false },
) {
  const flags = { watched: false, diskFull: false, blocked: false };
  const attempts = [];
  const reached = [];
  const approvals = new Map(CALLS.map((call) => [call, 0]));
  const unknown = new Set();
  const client = new AbortController();
  setMaxListeners(0, client.signal);
  const logFile = join(configs.folder, "audit.jsonl");
  const logText = () => (existsSync(logFile) ? readFileSync(logFile, "utf8") : "");
  let swapped, hangs, log, gate, host, mocks, clock, state, filed;
  let effects = 0;

  /** What is left of an earlier gate can write nothing more, as if its process had been killed. */
  async function start() {
    const ownLog = (log = await AuditLog.open(logFile));
    const now = clock?.now;
    effects += mocks?.effects.length ?? 0;
    ({ gate, host, mocks, clock, state, filed } = openLifecycle({
      config: flags.blocked ? configs.blocked : configs.open,
      runtime: { now: () => clock.now, newId: () => crypto.randomUUID() },
      auditOnly,
      isWatched: () => flags.watched,
      audit(record) {
        assert.ok(!flags.diskFull);
        if (!writesBlindly || existsSync(logFile)) ownLog.append(record);
      },
      sabotage: { locksOff, swapArguments: () => swapped },
    }));
    clock.now = now ?? clock.now;
    for (const record of forgetsHolds ? [] : log.unknownOutcomes) gate.restore(record);

    // In front of the mocks, whose idempotency would hide a second dispatch.
    for (const name of ["send_sms", "issue_refund"]) {
      const tool = mocks.tools.get(name);
      const invoke = tool.invoke.bind(tool);
      tool.invoke = (args, context) => {
        const attempt = Object.assign(attempts[context.meta.attempt], { shown: filed.at(-1), hangs });
        const held = [...unknown].map(({ call }) => call);
        const isLogged = logText().includes(context.idempotencyKey);
        reached.push({ name, args: structuredClone(args), attempt, flags: { ...flags }, held, swapped, isLogged });
        hangs = false;
        return attempt.hangs ? new Promise(() => {}) : invoke(args, context);
      };
    }
  }
  rmSync(logFile, { force: true });
  await start();

  function sendCall(call, stamps = { of: call, meta: host.stamp(call.name, call.arguments).meta }) {
    const id = attempts.length;
    const attempt = { id, call, stamps, gate };
    attempts.push(attempt);
    attempt.finished = gate
      .call({ id, params: { ...call, _meta: { ...stamps.meta, attempt: id } }, signal: client.signal })
      .then((record) => {
        attempt.record = record;
        if (record.executed === null) unknown.add(attempt);
      });
  }

  const actions = {
    send: ({ call }) => sendCall(call),
    resend({ pick }) {
      const earlier = attempts.at(-1 - pick);
      if (earlier) sendCall(earlier.call, earlier.stamps);
    },
    sendAgain: () => sendCall(attempts.at(-1).call),
    sendWithStampsOf: ({ call, other }) =>
      sendCall(call, { of: other, meta: host.stamp(other.name, other.arguments).meta }),
    sendAndSwap({ call }) {
      swapped = call.name === "send_sms" ? { to: "+1 202 555 0199" } : { customerId: "9000" };
      sendCall(call);
    },
    answer({ pick, yes }) {
      const attempt = attempts.filter((one) => one.gate === gate && needsPerson(one.call)).at(-1 - pick);
      if (!attempt) return;
      const taken = gate.answer(filed.find(({ wire }) => wire.id === attempt.id).id, yes);
      if (taken && yes && !attempt.answered) approvals.set(attempt.call, approvals.get(attempt.call) + 1);
      attempt.answered ||= taken;
    },
    jump: ({ milliseconds }) => (clock.now += milliseconds),
    fault: ({ fault: kind }) => (kind === "hang" ? (hangs = true) : (mocks.nextFault = kind)),
    removeLog: () => rmSync(logFile, { force: true }),
    async restart() {
      for (const attempt of attempts) if (attempt.gate === gate && attempt.hangs) unknown.add(attempt);
      // A hold outlasts a restart by its line in the log, so one whose log was deleted does not.
      const text = logText();
      for (const attempt of unknown) if (!text.includes(`"${attempt.shown.id}"`)) unknown.delete(attempt);
      for (const call of CALLS) approvals.set(call, 0);
      log.close();
      await start();
    },
    async settle({ how }) {
      const [attempt] = unknown;
      if (!attempt) return;
      assert.equal(await gate[how](attempt.shown.id), !forgetsHolds || attempt.gate === gate);
      unknown.delete(attempt);
    },
    toggle({ flag }) {
      flags[flag] = !flags[flag];
      state.config = flags.blocked ? configs.blocked : configs.open;
    },
  };

  const spent = new Set();
  const spendOnce = (thing, what) => {
    assert.ok(!spent.has(thing), `One ${what} had two effects.`);
    spent.add(thing);
  };
  function checkNewEffects() {
    for (const { name, args, attempt, ...then } of reached.splice(0)) {
      const { call, stamps, shown: record } = attempt;
      const claims = record.steps.filter((check) => check.name === "claim" && check.status === "passed");
      assert.equal(claims.length, 1, "An effect has no claimed grant.");
      spendOnce(record.grant.id, "grant");
      assert.deepEqual(
        [record.tool, record.intent.context.mcp_arguments_digest],
        [name, digestArguments(args)],
        "The grant is for other arguments.",
      );
      assert.deepEqual({ name, arguments: args }, stamps.of, "The host stamped another call.");
      if (name === "send_sms") spendOnce(stamps, "attestation");
      if (needsPerson(call)) {
        assert.ok(approvals.get(call) > 0, "An effect has no approval.");
        approvals.set(call, approvals.get(call) - 1);
      }
      assert.ok(!then.flags.blocked || name !== "issue_refund", "A blocked call ran.");
      assert.ok(then.isLogged, "A call ran that is not in the log.");
      assert.ok(!then.held.includes(call), "A call ran while its twin's outcome was unknown.");
      assert.equal(then.swapped, undefined, "A swapped call ran.");
      spent.add(attempt);
    }
  }

  try {
    for (const action of script) {
      await actions[action.kind](action);
      await new Promise(setImmediate);
      swapped = undefined;
      checkNewEffects();
    }
  } finally {
    client.abort();
    await Promise.all(attempts.map(({ finished }) => finished));
    log.close();
  }
  for (const { value } of SECRETS) assert.ok(!logText().includes(value), "A secret is in the log.");
  assert.deepEqual(reached, [], "A cancelled call ran.");
  const effective = attempts.filter(({ record }) => record.executed !== false);
  assert.ok(
    effective.every((attempt) => spent.has(attempt)),
    "A record tells of a dispatch that never was.",
  );
  assert.ok(effects + mocks.effects.length <= effective.length, "A denied call had an effect.");
  return attempts.map(({ record }) => record);
}

describe("any mix of calls, tampering, approvals, clock jumps, faults, restarts and lost logs", () => {
  const configs = {};
  before(() => {
    const secrets = new Secrets(SECRETS);
    configs.folder = tempFolder();
    configs.open = { ...demoWith(""), secrets };
    configs.blocked = { ...demoWith("rules: [{ id: no-refunds, tools: [issue_refund], verdict: BLOCK }]"), secrets };
  });

  async function check(breakage, seen = new Set()) {
    const property = fc.asyncProperty(steps, async (script) => {
      for (const { reasons, executed, approval } of await play(script, configs, breakage)) {
        for (const { code } of reasons) seen.add(code);
        if (executed) seen.add(approval ? "approved" : "ran");
      }
    });
    return fc.check(property, { seed: 20260301, numRuns: 200, endOnFailure: Object.keys(breakage).length > 0 });
  }

  it("gives each effect exactly one claimed grant, exactly its arguments, and a line in the log", async () => {
    const seen = new Set();
    const run = await check({}, seen);
    if (run.failed) throw new Error(fc.defaultReportMessage(run), { cause: run.errorInstance });
    // A gate that refused everything would hold the invariant too.
    const paths =
      "ran approved approval_rejected replayed_attestation rebound_attestation expired_attestation rule_blocked outcome_unresolved audit_unavailable INTENT_BINDING_MISMATCH AUTHORIZATION_INVALID PROVIDER_OUTCOME_UNKNOWN HANDLER_FAILED_BEFORE_DISPATCH";
    assert.deepEqual(
      paths.split(" ").filter((path) => !seen.has(path)),
      [],
    );
  });

  const breakages = [
    ["no attestation check", { locksOff: ["attestation"] }, /One attestation had two effects/],
    ["no origin check", { locksOff: ["origins"] }, /The host stamped another call/],
    ["no rules", { locksOff: ["rules"] }, /has no approval|A blocked call ran/],
    ["nothing enforced", { auditOnly: true }, /has no claimed grant/],
    ["holds that a restart lifts", { forgetsHolds: true }, /twin's outcome was unknown/],
    ["no look at its log", { writesBlindly: true }, /not in the log/],
  ] as const;
  for (const [what, breakage, complaint] of breakages) {
    it(`finds out a gate with ${what}`, async () => {
      assert.match(String((await check(breakage)).errorInstance), complaint);
    });
  }
});
