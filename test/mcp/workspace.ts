// A folder with a configuration, and fixture servers to stand behind its gate.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { ROOT } from "../support/checkout.js";
import { allTextIn, recordsOf } from "../support/logged-records.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";
import { afterThisTest } from "./clients.js";

export const FIXTURE_SERVER = join(ROOT, "test/mcp/fixtures/server.mjs");
/** A timeout that a test can wait out, and that an honest answer still meets on a busy machine. */
export const BRIEF = { timeoutSeconds: 4 };
export const PAST_BRIEF_MS = BRIEF.timeoutSeconds * 1000 + 1000;
export const ALLOW_ALL = { id: "all", verdict: "ALLOW" };
export const GUARDED = { target: "mail:{text}", sensitive: { text: ["user", "records"] } };

/** A tool of the fixture server. By default it takes `text`, and echoes its arguments. */
export function tool(name, behaviour = {}, definition = {}) {
  const inputSchema = { type: "object", properties: { text: { type: "string" } } };
  return { definition: { name, description: `Does ${name}.`, inputSchema, ...definition }, behaviour };
}

export function saying(text) {
  return { content: [{ type: "text", text }] };
}

export function fixtureEntry(name) {
  return { command: process.execPath, args: [FIXTURE_SERVER, name] };
}

/**
 * `offers` says by name what each fixture server offers, and its `entry` adds to its place under `servers`.
 * Every tool is bound and allowed, unless `config` says otherwise. A null binding leaves a tool unbound.
 */
export function workspace(offers, config = {}) {
  const cwd = tempFolder();
  const offer = (name, offered) => {
    // In one step, since a running server may read it at any moment.
    writeFiles(cwd, { "offer.tmp": JSON.stringify(offered) });
    renameSync(join(cwd, "offer.tmp"), join(cwd, `${name}.json`));
  };
  const servers = {};
  const bound = {};
  for (const [name, offered] of Object.entries(offers)) {
    offer(name, offered);
    servers[name] = { ...fixtureEntry(name), ...offered.entry };
    for (const { definition } of offered.tools ?? [])
      bound[(offered.entry?.prefix ?? "") + definition.name] = { target: name };
  }
  const configure = (changes) => {
    const tools = Object.fromEntries(Object.entries({ ...bound, ...changes.tools }).filter(([, binding]) => binding));
    writeFiles(cwd, { "gatehouse.yaml": stringify({ version: 1, servers, rules: [ALLOW_ALL], ...changes, tools }) });
  };
  configure(config);

  const read = (file) => (existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), "utf8") : "");
  const jsonLines = (file) =>
    read(file)
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    cwd,
    read,
    /** The call records of an audit log. */
    records: (file) => recordsOf(read(file)),
    /** An audit log's text, and all that it unpacks to. */
    logged: (file) => allTextIn(join(cwd, file)),
    offer,
    configure,
    /** The messages with this method that reached a server. Each start counts as one with the method `started`. */
    heard: (name, method = "tools/call") =>
      jsonLines(`${name}.heard.jsonl`).filter((message) => message.method === method),
    /** Starts a fixture server on HTTP, and gives its port. */
    async listen(name, port = 0) {
      const child = spawn(process.execPath, [FIXTURE_SERVER, name, "--http"], {
        cwd,
        env: { ...process.env, PORT: String(port) },
      });
      afterThisTest(() => child.kill());
      return Number(await once(child.stdout, "data"));
    },
  };
}
