import assert from "node:assert/strict";
import { writeFiles } from "../../../support/temp-folder.js";
import { afterThisTest, codesOf, soon, textOf } from "../../clients.js";
import { desk, textUnder } from "./desk.js";
import { listen } from "./protected-server.js";

const NOT_RUN = ["HANDLER_FAILED_BEFORE_DISPATCH"];

async function signedIn(quirks, entry) {
  const wiki = await desk(quirks, entry);
  await wiki.login();
  return [wiki, await wiki.serve("--audit", "audit.jsonl")];
}

const threeCalls = (client) => ["a", "b", "c"].map((text) => client.call("search", { text }));

describe("a sign-in's token", () => {
  for (const [what, quirks] of Object.entries({
    "refresh tokens rotate": {},
    "a refresh gives no new refresh token": { keepsRefreshToken: true },
    "it has no lifetime": { tokens: { expires_in: undefined } },
    "its lifetime is null": { tokens: { expires_in: null } },
  })) {
    it(`is refreshed each time that it is refused, and the call runs once, if ${what}`, async () => {
      const [wiki, client] = await signedIn(quirks);
      for (let round = 0; round < 2; round++) {
        wiki.expire();
        assert.equal(textOf(await client.call("search")), "done");
      }
      assert.deepEqual([wiki.seen.refreshes, wiki.seen.calls], [2, ["search", "search"]]);
    });
  }

  it("is refreshed before it is sent, once its time is up", async () => {
    const wiki = await desk({ tokens: { expires_in: 0.001 } });
    await wiki.login();
    wiki.quirks.tokens = {};
    wiki.expire();
    const { refusals } = wiki.seen;
    assert.equal(textOf(await (await wiki.serve()).call("search")), "done");
    assert.deepEqual([wiki.seen.refreshes, wiki.seen.refusals], [1, refusals]);
  });

  it("is refreshed once for all the calls of several gates", async () => {
    const [wiki, first] = await signedIn();
    const clients = [first, await wiki.serve(), await wiki.serve()];
    const { refusals } = wiki.seen;
    wiki.quirks.beforeRefresh = () => soon(() => assert.equal(wiki.seen.refusals, refusals + 9));
    wiki.expire();
    assert.deepEqual((await Promise.all(clients.flatMap(threeCalls))).map(textOf), Array(9).fill("done"));
    assert.deepEqual([wiki.seen.refreshes, wiki.seen.calls.length], [1, 9]);
  });

  for (const [what, quirks] of Object.entries({
    "is revoked": {},
    "ends with no refresh token": { hasNoRefresh: true },
  })) {
    it(`leaves each call not run, and names the server and the command, when it ${what}`, async () => {
      const [wiki, client] = await signedIn(quirks);
      wiki.revoke();
      assert.deepEqual((await Promise.all(threeCalls(client))).map(codesOf), [NOT_RUN, NOT_RUN, NOT_RUN]);
      const words = /wiki\\?" no longer takes your sign-in: it has expired or was revoked. Run: gatehouse login wiki/;
      await soon(() => assert.match(client.gate.stderr, words));
      assert.match(textUnder(wiki.cwd), words);
      assert.match(client.lines.at(-1), words);
      assert.deepEqual([wiki.seen.calls, wiki.seen.refreshes], [[], quirks.hasNoRefresh ? 0 : 1]);
      wiki.assertNoSecretIn(client.gate.stderr + client.lines.join() + textUnder(wiki.cwd));

      await wiki.login();
      assert.equal(textOf(await client.call("search", { text: "a" })), "done");
    });
  }

  it("outlasts a provider that is down for a while", async () => {
    const [wiki, client] = await signedIn();
    wiki.expire();
    wiki.quirks.isDown = true;
    assert.deepEqual(codesOf(await client.call("search")), NOT_RUN);
    await soon(() => assert.match(client.gate.stderr, /could not be renewed. The provider answered server_error/));
    wiki.quirks.isDown = false;
    assert.equal(textOf(await client.call("search")), "done");
    wiki.assertNoSecretIn(client.gate.stderr + textUnder(wiki.cwd));
  });

  it("is said to lack a scope, which the next sign-in adds, while other calls go on", async () => {
    const [wiki, client] = await signedIn();
    assert.deepEqual(codesOf(await client.call("erase")), NOT_RUN);
    await soon(() => assert.match(client.gate.stderr, /"wiki" wants the scope write.* Run: gatehouse login wiki/));
    wiki.expire();
    assert.equal(textOf(await client.call("search")), "done");
    await wiki.login();
    assert.equal(wiki.seen.pages[1].scope, "read write");
    assert.equal(textOf(await client.call("erase")), "done");
  });

  it("is in no log, record or file of the project when the server echoes it, even a new one", async () => {
    const [wiki, client] = await signedIn({ wantsSecret: true });
    await client.call("whoami");
    wiki.expire();
    await client.call("whoami");
    await client.leave();
    assert.match(textUnder(wiki.cwd), /Bearer \[secret access_token\]/);
    wiki.assertNoSecretIn(client.gate.stderr + textUnder(wiki.cwd));
  });

  it("is concealed in a replay during which it is refreshed", async () => {
    const wiki = await desk();
    await wiki.login();
    const turns = [{ user: "Look.", steps: [{ call: "expire" }, { call: "whoami" }] }];
    writeFiles(wiki.cwd, { "a.scenario.yaml": JSON.stringify({ version: 1, title: "A", turns }) });
    const { output } = await wiki.run("replay", "--json");
    assert.match(output, /Bearer \[secret access_token\]/);
    assert.equal(wiki.seen.refreshes, 1);
    wiki.assertNoSecretIn(output);
  });

  it("goes to no other server, and the entry's headers do not go to the provider", async () => {
    const [wiki] = await signedIn({}, { headers: { "X-Team": "blue" } });
    const heard = [];
    const other = await listen(({ headers }, send) => send(404, heard.push(headers.authorization)));
    afterThisTest(other.close);
    wiki.configure({ url: `${other.origin}/mcp` });
    await wiki.run("check");
    assert.deepEqual(new Set(heard), new Set([undefined]));
    assert.ok(wiki.seen.byServer.every((headers) => headers["x-team"] === "blue"));
    assert.ok(wiki.seen.byProvider.every((headers) => !headers["x-team"] && !headers.authorization));
  });

  it("is not used for an entry with its own Authorization header", async () => {
    const wiki = await desk();
    await wiki.login();
    wiki.configure({ headers: { Authorization: "Bearer ${NO_SUCH_VARIABLE:-own}" } });
    const { output } = await wiki.run("check");
    assert.match(output, /HTTP status 401/);
    assert.doesNotMatch(output, /login/);
    assert.deepEqual([wiki.seen.byServer.at(-1).authorization, wiki.seen.refreshes], ["Bearer own", 0]);
  });
});
