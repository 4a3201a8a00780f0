// Raw clients for the built `gatehouse serve`. They send whatever they are given, and keep all that comes back.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { createInterface } from "node:readline";
import { text as textOfStream } from "node:stream/consumers";
import { GATEHOUSE } from "../support/command.js";
import { eventually } from "../support/eventually.js";

export const TOKEN = "a-token-for-tests";

const cleanUps = [];
export const afterThisTest = (cleanUp) => void cleanUps.push(cleanUp);
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

export const soon = (check) => eventually(check, 10_000);
export const textOf = (response) => (response.result ?? assert.fail(response.error.message)).content[0].text;
export const codesOf = (response) => response.error?.data.authorizationDenial.reasons.map(({ code }) => code);

export function greeting(capabilities = {}) {
  return { protocolVersion: "2025-11-25", capabilities, clientInfo: { name: "test", version: "1" } };
}

/** What a request of revision 2026-07-28 says of its client. */
export function envelope(capabilities = {}, name = "test") {
  return {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": capabilities,
    "io.modelcontextprotocol/clientInfo": { name, version: "1" },
  };
}

function startGate({ cwd }, args, env) {
  const child = spawn(process.execPath, [GATEHOUSE, "serve", ...args], { cwd, env: { ...process.env, ...env } });
  const gate = { child, stderr: "", exited: once(child, "close") };
  child.stderr.on("data", (chunk) => (gate.stderr += chunk));
  afterThisTest(async () => {
    const stuck = setTimeout(() => child.kill("SIGKILL"), 10_000);
    child.kill();
    await gate.exited.finally(() => clearTimeout(stuck));
  });
  return gate;
}

class Client {
  received = [];
  lines = [];
  #waiting = new Map();
  #results = new Map();
  #lastId = 0;

  constructor(sendText) {
    this.send = (message) =>
      sendText(typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  take(line) {
    this.lines.push(line);
    for (const message of [JSON.parse(line)].flat()) {
      this.received.push(message);
      if (!message.method) this.#waiting.get(message.id)?.(message);
      if (this.#results.has(message.method)) this.send({ id: message.id, result: this.#results.get(message.method) });
    }
  }

  answerTo(id) {
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  request(method, params) {
    const id = `request-${++this.#lastId}`;
    const answer = this.answerTo(id);
    this.send({ id, method, params });
    return answer;
  }

  /** From now on it speaks revision 2026-07-28. */
  async discover(capabilities, name) {
    const request = this.request.bind(this);
    this.request = (method, params) =>
      request(method, { ...params, _meta: { ...envelope(capabilities, name), ...params?._meta } });
    this.greeted = (await this.request("server/discover")).result;
    return this;
  }

  /** Answers each of the gate's questions with this method. */
  answering(method, result) {
    this.#results.set(method, result);
    return this;
  }

  async greet(capabilities) {
    this.greeted = (await this.request("initialize", greeting(capabilities))).result;
    await this.send({ method: "notifications/initialized" });
    return this;
  }

  call(name, args = {}, _meta) {
    return this.request("tools/call", { name, arguments: args, _meta });
  }

  async toolNames() {
    return (await this.request("tools/list")).result.tools.map(({ name }) => name);
  }

  told(method) {
    return this.received.filter((message) => message.method === method);
  }
}

/** A greeted client with a gate of its own, as `client.gate`. */
export function overStdio(folder, args = [], { env, capabilities, stateless } = {}) {
  const gate = startGate(folder, args, env);
  const client = new Client((text) => void gate.child.stdin.write(`${text}\n`));
  createInterface({ input: gate.child.stdout }).on("line", (line) => client.take(line));
  Object.assign(client, { gate, leave: () => gate.child.stdin.end() && gate.exited });
  const greeted = stateless ? client.discover(capabilities) : client.greet(capabilities);
  return Promise.race([greeted, gate.exited.then(() => assert.fail(gate.stderr))]);
}

export async function httpGate(folder, args = [], env = { GATEHOUSE_TOKEN: TOKEN }) {
  const gate = startGate(folder, ["--http", "0", ...args], env);
  const url = await soon(() => /Listening on (\S+)\n.*\n/.exec(gate.stderr)?.[1] ?? assert.fail(gate.stderr));

  /** A header that is undefined is left out. */
  async function open(body, { method = "POST", headers, signal } = {}) {
    const usual = { "content-type": "application/json", accept: "*/*", authorization: `Bearer ${TOKEN}` };
    const sent = Object.entries({ ...usual, ...headers }).filter(([, value]) => value !== undefined);
    const request = httpRequest(url, { method, headers: Object.fromEntries(sent), signal });
    return (await once(request.end(body), "response"))[0];
  }

  async function post(message, options) {
    const body = typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message });
    const response = await open(body, options);
    return { status: response.statusCode, headers: response.headers, body: await textOfStream(response) };
  }

  /** A greeted client in a session of its own. Its `send` resolves with the HTTP status once the response has ended. */
  function connect(capabilities, { stateless, name } = {}) {
    const headers = {};
    async function readInto(response) {
      for await (const line of createInterface({ input: response }))
        if (/^(?:data: )?[[{]/.test(line)) client.take(line.replace(/^data: /, ""));
      return response.statusCode;
    }
    const client = new Client((text) =>
      open(text, { headers: stateless ? mirrored(JSON.parse(text)) : headers })
        .then((response) => {
          headers["mcp-session-id"] ??= response.headers["mcp-session-id"];
          return readInto(response);
        })
        .catch((error) => error.code),
    );
    const listen = async () => void readInto(await open(undefined, { method: "GET", headers })).catch(() => {});
    Object.assign(client, { gate, headers, listen });
    return stateless ? client.discover(capabilities, name) : client.greet(capabilities);
  }
  return Object.assign(gate, { url, post, connect });
}

export function mirrored({ method, params }) {
  return { "mcp-protocol-version": "2026-07-28", "mcp-method": method, "mcp-name": params?.name ?? params?.uri };
}

/** For tests that hold at either transport. */
export const TRANSPORTS = {
  stdio: overStdio,
  HTTP: async (folder, args, { capabilities, env, stateless } = {}) =>
    (await httpGate(folder, args, { GATEHOUSE_TOKEN: TOKEN, ...env })).connect(capabilities, { stateless }),
};
