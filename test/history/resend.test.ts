import assert from "node:assert/strict";
import { resendInReplay } from "../../sandbox/history/resend.js";
import { builtInScenarios } from "../../sandbox/scenario/select.js";
import { SOURCES, played } from "./played.js";

describe("editing and resending a replayed call", () => {
  for (const source of SOURCES) {
    it(`judges the new arguments by what the conversation had seen, from ${source}, and links the two`, async () => {
      const { calls, pastsUpTo, scenario, config } = await played(builtInScenarios()[0]);
      const sms = calls[2];
      const again = (args, conversationId) =>
        resendInReplay(
          pastsUpTo(3)[source],
          Object.assign({}, sms.arguments, args),
          { scenario, config, unresolved: [] },
          { conversationId },
        );
      const [same, typed] = [await again({}, "one"), await again({ to: "+1 202 555 0199" }, "two")];
      assert.deepEqual([same.verdict, same.originTags, same.retryOf], ["ALLOW", sms.originTags, sms.id]);
      assert.deepEqual([typed.verdict, typed.reasons[0].code], ["BLOCK", "missing_origin"]);
      assert.notEqual(same.intent.context.idempotency_key, typed.intent.context.idempotency_key);
    });
  }
});
