// The same requests go to a reference server directly, and through a gate that allows all.
import assert from "node:assert/strict";
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { soon } from "../mcp/clients.js";
import { workspace } from "../mcp/workspace.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";
import { EVERYTHING, FILESYSTEM } from "./installed.js";
import { EVERY_CAPABILITY, GATES, officialClient } from "./official-clients.js";

const [OLDER, STATELESS] = ["2025-11-25", "2026-07-28"];
const call = (name, args = {}, _meta) => ["tools/call", { name, arguments: args, _meta }];
const rootsAt = (folder) => [{ uri: pathToFileURL(folder).href }];

/** The fields that docs/own-servers.md lists as different. Those but the first are the stateless revision's own. */
function comparable(answer, revision) {
  const { resultType: _type, ttlMs: _ttl, cacheScope: _scope, _meta, ...rest } = answer;
  const { "io.modelcontextprotocol/serverInfo": _server, ...meta } = _meta ?? {};
  const { tools, ...others } =
    revision === STATELESS ? { ...rest, ...(Object.keys(meta).length > 0 && { _meta: meta }) } : answer;
  return { ...others, tools: tools?.map(({ execution: _tasks, ...tool }) => tool) };
}

async function transcriptOf(client, requests, revision) {
  const answers = [];
  for (const [method, params] of requests) {
    const answer = await client
      .request({ method, params }, revision === STATELESS ? z.looseObject({}) : ResultSchema)
      // Each client puts its own words before an error's message.
      .catch(({ code, message, data }) => ({ code, message: message.replace(/^(?:MCP error -?\d+: )+/, ""), data }));
    answers.push(comparable(answer, revision));
  }
  const questions = ["sampling/createMessage", "elicitation/create"].flatMap((method) => client.told(method));
  return { instructions: client.getInstructions(), answers, questions };
}

async function assertSameThroughGates({ args, requests, options, before = () => {}, ready = async () => {} }) {
  const through = async (revision, place) => {
    before();
    const client = await officialClient(revision, place, options);
    await ready(client);
    return transcriptOf(client, requests, revision).finally(() => client.close());
  };
  const direct = await through(OLDER, { args });
  const tools = Object.fromEntries(direct.answers[0].tools.map(({ name }) => [name, { target: "reference" }]));
  const folder = workspace({ reference: { entry: { args } } }, { tools });
  for (const revision of [OLDER, STATELESS])
    for (const [transport, gateFor] of Object.entries(GATES))
      assert.deepEqual(await through(revision, await gateFor(folder)), direct, `${revision} over ${transport}`);
  return direct;
}

describe("server-everything behind the gate", function () {
  this.timeout(120_000);
  const requests = [
    ["tools/list"],
    call("echo", { message: "Grüße 👋\u2028" }),
    call("get-sum", { a: 0.1, b: 2 }),
    call("get-tiny-image"),
    call("get-annotated-message", { messageType: "error", includeImage: true }),
    call("get-resource-links", { count: 2 }),
    call("get-resource-reference", { resourceType: "Text", resourceId: -1 }),
    call("get-structured-content", { location: "Chicago" }),
    call("trigger-long-running-operation", { duration: 0.1, steps: 2 }),
    ["resources/list"],
    ["resources/templates/list"],
    ["resources/read", { uri: "demo://resource/static/document/architecture.md" }],
    ["resources/read", { uri: "demo://nowhere" }],
    ["prompts/list"],
    ["prompts/get", { name: "args-prompt", arguments: { city: "Oslo" } }],
    ["prompts/get", { name: "no-such-prompt" }],
    [
      "completion/complete",
      { ref: { type: "ref/prompt", name: "completable-prompt" }, argument: { name: "department", value: "E" } },
    ],
  ];

  it("answers a plain client as it does directly", async () => {
    const { answers } = await assertSameThroughGates({ args: [EVERYTHING], requests, options: { capabilities: {} } });
    assert.equal(answers.filter((answer) => "code" in answer).length, 2);
  });

  it("offers and asks a client with roots, a model and forms what it does directly", async () => {
    const { answers, questions } = await assertSameThroughGates({
      args: [EVERYTHING],
      requests: [
        ["tools/list"],
        call("get-roots-list"),
        call("trigger-sampling-request", { prompt: "Hello" }),
        call("trigger-elicitation-request"),
      ],
      options: { capabilities: EVERY_CAPABILITY, roots: rootsAt("/project") },
    });
    assert.match(JSON.stringify(answers.slice(1)), /file:\/\/\/project.*Sampled\..*Ada/);
    assert.equal(questions.length, 2);
  });

  it("runs a tool that needs a task, for a client that is offered none", async () => {
    const tools = { "simulate-research-query": { target: "research" } };
    const folder = workspace({ reference: { entry: { args: [EVERYTHING] } } }, { tools });
    const client = await officialClient(OLDER, await GATES.stdio(folder), { capabilities: {} });
    await client.listTools();
    assert.equal(client.getServerCapabilities().tasks, undefined);
    assert.match((await client.call("simulate-research-query", { topic: "otters" })).content[0].text, /Report: otters/);
  });
});

describe("server-filesystem behind the gate", function () {
  this.timeout(120_000);
  const allowed = async (client) =>
    (await client.call("list_allowed_directories")).content[0].text.split("\n").slice(1);

  it("answers as it does directly, and serves the client's roots and no more", async () => {
    const all = realpathSync(tempFolder({ "outside.txt": "Not the client's." }));
    const root = join(all, "project");
    const at = (name) => join(root, name);
    const { answers } = await assertSameThroughGates({
      args: [FILESYSTEM, all],
      options: { capabilities: { roots: {} }, roots: rootsAt(root) },
      before() {
        rmSync(root, { recursive: true, force: true });
        writeFiles(root, { "notes.txt": "One\r\nTwo ü\n", "pixel.png": "not really" });
      },
      // Directly, it takes a moment to put the roots in force.
      ready: (client) => soon(async () => assert.deepEqual(await allowed(client), [root])),
      requests: [
        ["tools/list"],
        call("read_text_file", { path: join(all, "outside.txt") }),
        call("read_text_file", { path: at("notes.txt"), head: 1 }),
        call("read_media_file", { path: at("pixel.png") }),
        call("create_directory", { path: at("new folder") }),
        call("write_file", { path: at("new folder/a.txt"), content: "a\n" }),
        call("edit_file", { path: at("notes.txt"), edits: [{ oldText: "Two", newText: "2" }] }),
        call("move_file", { source: at("new folder/a.txt"), destination: at("b.txt") }),
        call("read_multiple_files", { paths: [at("b.txt"), at("gone.txt")] }),
        call("list_directory_with_sizes", { path: root }),
        call("directory_tree", { path: root }),
        call("search_files", { path: root, pattern: "*.txt" }),
      ],
    });
    assert.deepEqual(answers.map(({ isError }, index) => isError && index).filter(Boolean), [1]);
  });

  it("has, from a client's first call on, the roots of the client whose call it is", async () => {
    const [all, one, two, three] = [1, 2, 3, 4].map(() => realpathSync(tempFolder()));
    const tools = { list_allowed_directories: { target: "files" } };
    const gate = await GATES.HTTP(workspace({ files: { entry: { args: [FILESYSTEM, all] } } }, { tools }));
    const roots = rootsAt(one);
    const first = await officialClient(OLDER, gate, { roots });
    assert.deepEqual(await allowed(first), [one]);
    const others = rootsAt(two);
    const second = await officialClient(STATELESS, gate, { roots: others });
    assert.deepEqual(await Promise.all([second, first, second, first].map(allowed)), [[two], [one], [two], [one]]);

    roots.splice(0, 1, ...rootsAt(three));
    await first.sendRootsListChanged();
    assert.deepEqual(await allowed(first), [three]);
    assert.deepEqual(await allowed(second), [two]);
    others.splice(0, 1, ...rootsAt(one));
    assert.deepEqual(await allowed(second), [one]);
  });
});
