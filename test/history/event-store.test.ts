import assert from "node:assert/strict";
import { appendFileSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EventStore } from "../../sandbox/history/event-store.js";
import { Secrets } from "../../sandbox/record/secrets.js";
import { tempFolder } from "../support/temp-folder.js";

const DAY_MS = 86_400_000;
const SAID = { type: "said", turnId: "t", text: "Hello" };
const saw = (content) => ({ type: "saw", kind: "resource", source: "notes", content });
const none = () => undefined;
const secretsOf = (values) => {
  const secrets = new Secrets(Object.entries(values).map(([name, value]) => ({ name, value })));
  return () => secrets;
};

function stored(events, secrets = none) {
  const folder = join(tempFolder(), "conversations");
  const store = new EventStore(folder);
  const add = store.begin("one", secrets, "chat");
  for (const event of events) add(event);
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".jsonl")),
  );
  return { store, add, file };
}

describe("stored events", () => {
  const VALUES = { KEY: 'pass"word/\\ é\nsecond line', PIN: "4711081533" };
  const WITH_SECRETS = [
    saw({ text: `a ${VALUES.KEY} b`, [VALUES.PIN]: 4711081533 }),
    saw(JSON.stringify({ key: VALUES.KEY, link: encodeURIComponent(VALUES.KEY) })),
    saw("cut: 47110815… and [secret KEY]"),
  ];

  it("hold no secret, and read back exactly for a gate that has the same ones", () => {
    const { store, file } = stored(WITH_SECRETS, secretsOf(VALUES));
    assert.doesNotMatch(readFileSync(file, "utf8"), /word|second|471108/);
    assert.deepEqual(store.read("one", secretsOf(VALUES)), WITH_SECRETS);
  });

  it("are not read once a secret has changed or gone", () => {
    const { store } = stored(WITH_SECRETS, secretsOf(VALUES));
    assert.equal(store.read("one", secretsOf({ ...VALUES, PIN: "9999999999" })), undefined);
    assert.equal(store.read("one", none), undefined);
  });

  it("are private, and have a version that is checked", () => {
    const { store, file } = stored([SAID, saw(1)]);
    if (process.platform !== "win32") assert.equal(statSync(file).mode & 0o077, 0);
    writeFileSync(file, readFileSync(file, "utf8").replace('{"version":1,', '{"version":2,'));
    assert.equal(store.read("one", none), undefined);
  });

  it("go on after a torn line", () => {
    const { store, file } = stored([SAID, saw(1)]);
    appendFileSync(file, '\n{"type":"saw","ki');
    store.goOn("one", none)(saw(2));
    assert.deepEqual(store.read("one", none), [SAID, saw(1), saw(2)]);
  });

  it("do not start afresh when their file is deleted", () => {
    const { store, add, file } = stored([SAID, saw(1)]);
    rmSync(file);
    add(saw(2));
    assert.equal(store.read("one", none), undefined);
  });

  it("expire after 30 days, and the chat is still known to have had some", async () => {
    const { store } = stored([saw(1)]);
    await store.dropExpired(Date.now() + 29 * DAY_MS);
    assert.deepEqual(store.read("one", none), [saw(1)]);
    await store.dropExpired(Date.now() + 31 * DAY_MS);
    assert.deepEqual([store.read("one", none), store.conversationOf("chat")], [undefined, "one"]);
  });
});
