import assert from "node:assert/strict";
import { once } from "node:events";
import { afterThisTest, soon } from "../mcp/clients.js";
import { desk, textUnder } from "../mcp/upstream/oauth/desk.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder } from "../support/temp-folder.js";

async function editorAt(wiki) {
  const storage = tempFolder();
  const listen = (events) => events.on("config", ({ servers }) => (latest = servers[0]));
  let latest;
  const sandbox = await startSandbox(wiki.cwd, listen, storage, { env: { ...process.env, ...wiki.env } });
  afterThisTest(sandbox.close);
  const messages = [];
  sandbox.child.on("message", (message) => messages.push(message));
  sandbox.events.on("signInListens", (listening) => void sandbox.request("reachSignIn", listening));
  return {
    ...sandbox,
    everything: () => JSON.stringify(messages) + textUnder(storage),
    shows: (state, signIn) => soon(() => assert.deepEqual([latest.state, latest.signIn], [state, signIn])),
  };
}

describe("signing in through the editor's sandbox", () => {
  it("starts the server, shares the sign-in with the terminal, and shows when it has ended", async () => {
    const wiki = await desk();
    const editor = await editorAt(wiki);
    await editor.shows("failed", { isSignedIn: false, isNeeded: true });
    editor.events.on("signInPage", ({ link }) => void fetch(link));
    assert.deepEqual(await editor.request("signIn", { server: "wiki" }), { isSignedIn: true });
    await editor.shows("running", { isSignedIn: true, isNeeded: false });
    assert.equal((await wiki.run("check")).status, 0);

    wiki.expire();
    await editor.request("callTool", { tool: "whoami", arguments: {} });
    wiki.revoke();
    await editor.request("callTool", { tool: "search", arguments: {} });
    await editor.shows("running", { isSignedIn: true, isNeeded: true });
    assert.match(editor.everything(), /\[secret access_token\]/);
    wiki.assertNoSecretIn(editor.everything());

    assert.deepEqual(await editor.request("signOut", { server: "wiki" }), { wasSignedIn: true });
    assert.equal(textUnder(wiki.state), "");
  });

  it("can be cancelled, which closes its port", async () => {
    const editor = await editorAt(await desk());
    const person = new AbortController();
    const signingIn = editor.request("signIn", { server: "wiki" }, person.signal);
    const [{ link }] = await once(editor.events, "signInPage");
    await assert.rejects(editor.request("signIn", { server: "wiki" }), /is under way/);
    person.abort();
    assert.deepEqual(await signingIn, { isSignedIn: false });
    await assert.rejects(fetch(link), /fetch failed/);
  });
});
