import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readsKeys } from "../../../../sandbox/origins/risks/leaks.js";
import { writeFiles } from "../../../support/temp-folder.js";
import { afterThisTest, codesOf, soon, textOf } from "../../clients.js";
import { fixtureEntry } from "../../workspace.js";
import { desk, filesUnder, textUnder } from "./desk.js";
import { listen, protectedServer } from "./protected-server.js";

async function failsWith(wiki, words, ...args) {
  const { status, output } = await wiki.run("login", ...args);
  assert.match(output, words);
  assert.notEqual(status, 0);
  assert.deepEqual(filesUnder(wiki.state), []);
  return output;
}

describe("gatehouse login", () => {
  it("signs in once, for every later start of the gate", async () => {
    const wiki = await desk();
    assert.match(await wiki.login(), /open this page:\nhttp:\S+\nSigned in to "wiki"/);
    for (let start = 0; start < 2; start++) {
      const client = await wiki.serve();
      assert.equal(textOf(await client.call("search")), "done");
      await client.leave();
    }
    assert.deepEqual(
      wiki.seen.pages.map(({ scope, resource }) => [scope, resource]),
      [["read", wiki.url]],
    );
    assert.equal(wiki.seen.refreshes, 0);
  });

  it("keeps the tokens in one private file, which the gate knows for a file of keys", async () => {
    const wiki = await desk();
    await wiki.login();
    const [file, ...others] = filesUnder(wiki.state);
    assert.deepEqual([others, JSON.parse(readFileSync(file, "utf8")).version], [[], 1]);
    if (process.platform !== "win32")
      assert.deepEqual([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777], [0o600, 0o700]);
    assert.ok(readsKeys({ file_path: file }) && readsKeys({ command: `cat ${file}` }));
  });

  it("is what serve, check, import and replay name, and none of them opens a browser", async () => {
    const wiki = await desk();
    writeFiles(wiki.cwd, {
      "mcp.json": JSON.stringify({ servers: { wiki: { url: wiki.url } } }),
      "a.scenario.yaml": "{ version: 1, title: A, turns: [{ user: Look., steps: [{ call: search }] }] }",
    });
    for (const command of ["serve", "check", "import", "replay"])
      assert.match((await wiki.run(command)).output, /"wiki" asks you to sign in.* Run: gatehouse login wiki/);
    assert.deepEqual(wiki.seen.byProvider, []);
  });

  it("starts the server in a gate that is running, whose client is told of the tools", async () => {
    const wiki = await desk();
    writeFiles(wiki.cwd, { "local.json": JSON.stringify({ tools: [] }) });
    wiki.configure({}, { local: fixtureEntry("local") });
    const client = await wiki.serve();
    assert.deepEqual(await client.toolNames(), []);
    await wiki.login();
    await soon(() => assert.equal(client.told("notifications/tools/list_changed").length, 1));
    assert.equal(textOf(await client.call("search")), "done");
  });

  it("waits under --no-browser, and takes no answer that lacks its state", async () => {
    const wiki = await desk();
    const login = wiki.start("login", "wiki", "--no-browser");
    const page = await login.page();
    const callback = page.searchParams.get("redirect_uri");
    assert.match(callback, /^http:\/\/127\.0\.0\.1:\d+\/callback$/);
    for (const query of ["", "?code=other", "?code=other&state=other", "?start=other"])
      assert.equal((await fetch(callback + query)).status, 400);
    assert.match(await (await fetch(page)).text(), /signed in to "wiki"/);
    assert.equal((await login.ended).status, 0);
    assert.equal(wiki.seen.pages.length, 1);
  });

  it("goes on waiting if the browser cannot be started", async () => {
    const wiki = await desk();
    wiki.env.BROWSER = "no-such-browser --new-window %s";
    const login = wiki.start("login");
    await fetch(await login.page());
    assert.match((await login.ended).output, /No browser could be opened[^]*Signed in/);
  });

  it("works a second time, on another port, though the provider ties a client to its first", async () => {
    const wiki = await desk();
    await wiki.login();
    await wiki.login();
    assert.notEqual(wiki.seen.pages[0].client_id, wiki.seen.pages[1].client_id);
  });

  for (const [what, quirks] of Object.entries({
    "a 401 with no challenge, and metadata under the server's path": { hasNoChallenge: true },
    "metadata at the root alone": { hasNoChallenge: true, metadataPath: "/.well-known/oauth-protected-resource" },
    "metadata that only the challenge leads to": { metadataPath: "/about.json" },
    "a provider whose issuer has a path": { tenant: "/tenants/7" },
    "a resource that is an origin with no slash": { path: "" },
    "a provider that gives every client a secret": { wantsSecret: true },
    "the older SSE transport": { isSse: true },
  })) {
    it(`signs in and refreshes with ${what}`, async () => {
      const wiki = await desk(quirks);
      assert.match((await wiki.run("check")).output, /Run: gatehouse login wiki/);
      await wiki.login();
      const client = await wiki.serve();
      wiki.expire();
      assert.equal(textOf(await client.call("search")), "done");
      assert.equal(wiki.seen.refreshes, 1);
    });
  }

  it("uses what a server said at a call, if it asks nowhere else", async () => {
    const wiki = await desk({ asksOnlyAtCalls: true, metadataPath: "/about.json" });
    const client = await wiki.serve();
    assert.deepEqual(codesOf(await client.call("search")), ["HANDLER_FAILED_BEFORE_DISPATCH"]);
    await wiki.login();
    assert.equal(textOf(await client.call("search")), "done");
  });

  it("uses a registered client, with its scopes and port, and stores no secret of the environment", async () => {
    const taken = await listen(() => {});
    const client = { client_secret: "the-secret-of-ours", redirect_uris: [`${taken.origin}/callback`] };
    const wiki = await desk({ clients: { 1234: client }, wantsSecret: true });
    await failsWith(wiki, /does not register clients by itself.*clientId/);

    const oauth = {
      clientId: 1234,
      clientSecret: "${env:SECRET}",
      scopes: ["read", "write"],
      callbackPort: taken.port,
    };
    wiki.configure({ oauth });
    await failsWith(wiki, /needs the environment variable SECRET/);
    wiki.env.SECRET = client.client_secret;
    await failsWith(wiki, /Port \d+ is in use/).finally(taken.close);
    await wiki.login();
    wiki.expire();
    assert.equal(textOf(await (await wiki.serve()).call("erase")), "done");
    assert.ok(!textUnder(wiki.state).includes(client.client_secret));
  });

  for (const [what, [quirks, words]] of Object.entries({
    "the person declines": [{ answer: { code: undefined, error: "access_denied" } }, /answered: access_denied/],
    "the answer is another issuer's": [{ answer: { iss: "https://other.example" } }, /Issuer mismatch/],
    "the metadata is another server's": [{ metadata: { resource: "https://other.example/mcp" } }, /does not match/],
    "the provider's page is no web page": [{ page: "file:///nowhere" }, /page has to start with https/],
    "the token is not in JSON": [{ answersInForm: true }, /answer is not what OAuth prescribes/],
    "the token has a line break": [{ tokens: { access_token: "two\nlines" } }, /cannot be sent in a header/],
  })) {
    it(`says why, and stores nothing, if ${what}`, async () => {
      assert.doesNotMatch(await failsWith(await desk(quirks), words), /access\.|\n +at /);
    });
  }

  it("says what is wrong with a server that takes no sign-in", async () => {
    const wiki = await desk();
    const plain = await listen((_, send) => send(404));
    const headers = { authorization: "Bearer ${NO_SUCH_VARIABLE:-none}" };
    wiki.configure({ headers }, { local: { command: "node" }, plain: { url: plain.origin } });
    await failsWith(wiki, /has its own Authorization header/, "wiki");
    await failsWith(wiki, /is run by a command/, "local");
    await failsWith(wiki, /Did you mean "wiki"/, "wikki");
    await failsWith(wiki, /names no OAuth provider/, "plain").finally(plain.close);
    await failsWith(wiki, /could not be reached \(ECONNREFUSED\)/, "plain");
  });

  it("signs in to just those of several servers that ask", async () => {
    const [wiki, mail] = [await desk(), await protectedServer()];
    afterThisTest(mail.close);
    await wiki.login();
    wiki.configure({}, { mail: { url: mail.url } });
    assert.match(await wiki.login(), /"wiki" asks for no new sign-in[^]*Signed in to "mail"/);
    assert.deepEqual([wiki.seen.pages.length, mail.seen.pages.length], [1, 1]);
  });

  it("replaces a damaged file, and leaves one of a later version alone", async () => {
    const wiki = await desk();
    await wiki.login();
    const [file] = filesUnder(wiki.state);
    writeFileSync(file, '{"version": 1, "sess');
    await wiki.login();
    writeFileSync(file, '{"version": 2}');
    for (const command of ["login", "logout"]) assert.match((await wiki.run(command)).output, /A later Gatehouse/);
    await wiki.run("check");
    assert.equal(readFileSync(file, "utf8"), '{"version": 2}');
  });

  it("is undone by logout, for a running gate too", async () => {
    const wiki = await desk();
    await wiki.login();
    const client = await wiki.serve();
    assert.equal((await wiki.run("logout")).output, 'Signed out of "wiki".\n');
    assert.deepEqual(filesUnder(wiki.state), []);
    assert.deepEqual(codesOf(await client.call("search")), ["HANDLER_FAILED_BEFORE_DISPATCH"]);
    assert.equal((await wiki.run("logout", "wiki")).output, 'Not signed in to "wiki".\n');
  });

  it("has its settings checked", async () => {
    const wiki = await desk();
    const oauth = { clientId: "ours" };
    wiki.configure(
      { oauth, headers: { Authorization: "none" } },
      { local: { command: "node", oauth }, half: { url: wiki.url, oauth: { clientSecret: "${env:SECRET}" } } },
    );
    const { output } = await wiki.run("check");
    for (const words of [/header takes no "oauth"/, /command takes no "oauth"/, /needs its clientId/])
      assert.match(output, words);
    wiki.configure({ oauth: { ...oauth, clientSecret: "written-out-here" } });
    assert.match((await wiki.run("check")).output, /clientSecret looks like a secret/);
  });
});
