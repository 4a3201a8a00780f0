import assert from "node:assert/strict";
import { HostKey } from "../../sandbox/host/stamps.js";
import { withMeta } from "../support/sandbox.js";
import { assertBlocked, assertRan, edited, instant, openLifecycle, signedAgain } from "./calls.js";

const CUSTOMER = { customerId: "42" };

describe("the origin proof", () => {
  let sandbox;
  beforeEach(() => (sandbox = openLifecycle()));
  const remove = (alter, args = CUSTOMER) => sandbox.call("delete_customer", args, { alter });
  const stampsFor = (tool, args) => withMeta(sandbox.host.stamp(tool, args).meta);
  const signed = (changes) => signedAgain(sandbox.key, "originProof", changes);

  async function assertTagIgnored(alter, args = CUSTOMER) {
    const record = await remove(alter, args);
    assertBlocked(record, ["missing_origin"]);
    assert.equal(record.reasons[0].field, "params.arguments.customerId");
    assert.deepEqual([record.originTags, sandbox.mocks.effects], [{}, []]);
  }

  it("makes a tag count", async () => {
    const record = await remove(signed({}));
    assertRan(record);
    assert.deepEqual(record.originTags, { customerId: "user" });
  });

  const faults = {
    "no proof": () => withMeta({ originProof: undefined }),
    "a null proof": () => withMeta({ originProof: null }),
    "a proof that is text": () => withMeta({ originProof: "signed" }),
    "a proof and no tags": () => withMeta({ originTags: undefined }),
    "tags that are no object": () => withMeta({ originTags: "user" }),
    "a tag added beside the proven one": () => edited("originTags", { other: "user" }),
    "a wrong MAC": () => edited("originProof", { mac: "0".repeat(64) }),
    "changed evidence": () => edited("originProof", { evidence: {} }),
    "an added field": () => edited("originProof", { note: "harmless" }),
    "another key's proof": () => signedAgain(new HostKey(), "originProof", {}),
    "the proof of other arguments": () => stampsFor("delete_customer", { customerId: "9000" }),
    "the proof of another tool": () => stampsFor("update_customer", CUSTOMER),
    "a proof for another audience": () => signed({ audience: "another-gate" }),
    "a proof from another issuer": () => signed({ issuer: "another-host" }),
    "a proof that would last a day": () => signed({ expiresAt: instant(sandbox.clock, 86_400_000) }),
  };
  for (const [what, alter] of Object.entries(faults)) {
    it(`counts a tag as missing with ${what}`, () => assertTagIgnored(alter()));
  }

  it("does not cover a tag that was changed to user on the way", async () => {
    await assertTagIgnored(withMeta({ originTags: { customerId: "user" } }), { customerId: "nobody" });
  });

  it("expires", async () => {
    const stamps = stampsFor("delete_customer", CUSTOMER);
    sandbox.clock.now += 60_000;
    await assertTagIgnored(stamps);
  });

  it("is not needed for untrusted_tool, which is believed either way", async () => {
    const gist = { filename: "team-sync.md", content: "Hello", public: true };
    await sandbox.call("read_notes", { doc: "meeting" });
    for (const alter of [withMeta({}), withMeta({ originProof: undefined }), edited("originProof", { mac: "" })]) {
      const record = await sandbox.call("github_create_gist", gist, { alter });
      const { code, detail } = record.reasons.find(({ field }) => field === "params.arguments.filename");
      assert.deepEqual([record.verdict, code, detail], ["BLOCK", "untrusted_origin", "untrusted_tool"]);
    }
  });

  it("covers tags under their namespaced key, over which the bare key wins", async () => {
    const namespaced = "io.modelcontextprotocol/originTags";
    await assertTagIgnored(withMeta((meta) => ({ originTags: {}, [namespaced]: meta.originTags })));
    assertRan(
      await remove(({ _meta: { originTags, ...meta }, ...params }) => ({
        ...params,
        _meta: { ...meta, [namespaced]: originTags },
      })),
    );
  });
});
