import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/checkout.js";
import { serve } from "../support/command.js";
import { FIXTURES, compile, readJson } from "./stored.js";
import { exportsOf, flagsOf, importLibrary, manifestOf, outputFields, schemaKeys } from "./surface.js";

const released = readJson(FIXTURES, "surface.json");

function assertKept(promised: string[], today: string[]): void {
  assert.notEqual(promised.length, 0);
  const lost = promised.filter((item) => !today.includes(item));
  assert.deepEqual(lost, []);
}

describe("the released library", () => {
  it("keeps its exports", async () => {
    assertKept(released.exports, exportsOf(await importLibrary(ROOT)));
  });

  it("keeps the public methods of its classes", async () => {
    const library = await importLibrary(ROOT);
    const exists = (method: string): boolean => {
      const path = method.split(".");
      return path.pop()! in (path.reduce((owner, key) => owner?.[key], library) ?? {});
    };
    assertKept(released.methods, released.methods.filter(exists));
  });

  it("keeps its reason codes", async () => {
    assertKept(released.reasons, Object.keys((await importLibrary(ROOT)).REASONS));
  });

  it("keeps its types, with their members and their words", () => {
    const lines = [
      `import type { ${released.types.join(", ")} } from "mcp-gatehouse";`,
      ...Object.entries<string[]>(released.members).map(
        ([type, members]) => `export const keysOf${type}: (keyof ${type})[] = ${JSON.stringify(members)};`,
      ),
      ...Object.entries<string[]>(released.words).map(
        ([type, words]) => `export const wordsOf${type}: ${type}[] = ${JSON.stringify(words)};`,
      ),
    ];
    const { status, errors } = compile({ "types.ts": lines.join("\n") });
    assert.equal(status, 0, errors);
  });

  it("compiles and runs a program that was written against it", () => {
    const { folder, status, errors } = compile({ "program.ts": readFileSync(join(FIXTURES, "program.ts"), "utf8") });
    assert.equal(status, 0, errors);
    const ran = spawnSync(process.execPath, ["program.js"], { cwd: folder, encoding: "utf8", timeout: 15_000 });
    assert.equal(ran.status, 0, ran.stderr);
    assert.equal(ran.stdout, readFileSync(join(FIXTURES, "program.out.txt"), "utf8"));
  });
});

describe("the released command", () => {
  for (const [command, flags] of Object.entries<string[]>(released.commands))
    it(`keeps the flags of ${command}`, () => assertKept(flags, flagsOf(ROOT, command)));

  for (const [output, fields] of Object.entries<string[]>(released.outputs))
    it(`keeps the fields of ${output}`, () => assertKept(fields, outputFields(ROOT, output)));

  it(`serves MCP at ${released.route}, to the holder of GATEHOUSE_TOKEN`, async () => {
    const server = serve(["--http", "0"], { env: { GATEHOUSE_TOKEN: "released-token" } });
    try {
      const origin = await new Promise<string>((resolve, reject) => {
        server.child.stderr.on("data", () => {
          const found = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(server.stderr);
          if (found) resolve(found[1]);
        });
        void server.exited.then(() => reject(new Error(server.stderr)));
      });
      const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "client", version: "1" } };
      const greet = (token: string) =>
        fetch(origin + released.route, {
          method: "POST",
          headers: {
            authorization: `Bearer ${token}`,
            "content-type": "application/json",
            accept: "application/json, text/event-stream",
          },
          body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
        });
      const response = await greet("released-token");
      assert.equal(response.status, 200);
      assert.ok(response.headers.has("mcp-session-id"));
      assert.match(await response.text(), /"protocolVersion":"2025-06-18"/);
      assert.equal((await greet("another-token")).status, 401);
    } finally {
      server.child.kill();
      await server.exited;
    }
  });
});

describe("the released package", () => {
  for (const [file, keys] of Object.entries<string[]>(released.schemas))
    it(`keeps the keys and words of ${file}`, () => assertKept(keys, schemaKeys(ROOT, file)));

  it("keeps the extension's commands, settings, views and debugger attributes", () => {
    assertKept(released.manifest, manifestOf(ROOT));
  });
});
