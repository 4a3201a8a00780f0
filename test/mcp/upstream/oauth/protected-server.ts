// An OAuth provider and the MCP server that it protects, each on a loopback port of its own. Both are strict.
import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const TOOLS = ["search", "whoami", "erase", "expire"].map((name) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
}));

export async function listen(handle) {
  async function take(request, response) {
    const send = (status, body?, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    const { method, headers } = request;
    await handle({ method, headers, url: new URL(request.url, origin), body: await text(request), response }, send);
  }
  const server = createServer((request, response) => void take(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  return { origin, port, close: () => server.close().closeAllConnections() };
}

/** `quirks` are the ways in which real ones differ. A test may change them as it goes. */
export async function protectedServer(quirks = {}) {
  const clients = new Map(Object.entries(quirks.clients ?? {}));
  const [codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Map()];
  const seen = { secrets: [], pages: [], refreshes: 0, refusals: 0, calls: [], byServer: [], byProvider: [] };
  const secret = (kind) => seen.secrets[seen.secrets.push(`${kind}.${randomUUID()}`) - 1];
  const revoke = () => [accessTokens, refreshTokens].forEach((tokens) => tokens.clear());
  const { path = "/mcp", tenant = "" } = quirks;
  const issuer = () => provider.origin + tenant;
  const resource = () => server.origin + path;
  let stream;

  function authorize(query, send) {
    seen.pages.push(query);
    if (!clients.get(query.client_id)?.redirect_uris.includes(query.redirect_uri))
      return send(400, "Unknown redirect.");
    const code = randomUUID();
    codes.set(code, query);
    const answer = { code, state: query.state, iss: issuer(), ...quirks.answer };
    const given = Object.entries(answer).filter(([, value]) => value !== undefined);
    return send(302, "", { location: `${query.redirect_uri}?${new URLSearchParams(given)}` });
  }

  async function token(form, headers, send) {
    const [id, password] = headers.authorization ? atob(headers.authorization.slice(6)).split(":") : [form.client_id];
    if (!clients.has(id) || clients.get(id).client_secret !== password) return send(401, { error: "invalid_client" });
    if (form.resource !== resource()) return send(400, { error: "invalid_target" });
    const isRefresh = form.grant_type === "refresh_token";
    const grant = isRefresh ? refreshTokens.get(form.refresh_token) : codes.get(form.code);
    if (isRefresh) {
      if (quirks.isDown) return send(503, `No answer for ${form.refresh_token}`);
      seen.refreshes++;
      await quirks.beforeRefresh?.();
      // A rotated token that comes again is taken for a stolen one.
      if (grant?.isUsed) revoke();
      if (!grant || grant.isUsed) return send(400, { error: "invalid_grant", error_description: form.refresh_token });
      grant.isUsed = !quirks.keepsRefreshToken;
    } else {
      const isProven = grant?.code_challenge === hash("sha256", form.code_verifier, "base64url");
      if (!codes.delete(form.code) || !isProven || grant.redirect_uri !== form.redirect_uri)
        return send(400, { error: "invalid_grant" });
    }
    const answer = { access_token: secret("access"), token_type: "bearer", expires_in: 3600, ...quirks.tokens };
    accessTokens.set(answer.access_token, grant.scope ?? "");
    if (!quirks.hasNoRefresh && !(isRefresh && quirks.keepsRefreshToken))
      refreshTokens.set((answer.refresh_token = secret("refresh")), { scope: grant.scope });
    return send(200, quirks.answersInForm ? String(new URLSearchParams(answer)) : answer);
  }

  const provider = await listen(({ url, headers, body }, send) => {
    seen.byProvider.push(headers);
    if (url.pathname === "/authorize") return authorize(Object.fromEntries(url.searchParams), send);
    if (url.pathname === "/token") return token(Object.fromEntries(new URLSearchParams(body)), headers, send);
    if (url.pathname === "/register") {
      const client = { ...JSON.parse(body), client_id: randomUUID() };
      if (quirks.wantsSecret) client.client_secret = secret("client");
      clients.set(client.client_id, client);
      return send(201, client);
    }
    if (url.pathname !== `/.well-known/oauth-authorization-server${tenant}`) return send(404);
    return send(200, {
      issuer: issuer(),
      authorization_endpoint: quirks.page ?? `${url.origin}/authorize`,
      token_endpoint: `${url.origin}/token`,
      registration_endpoint: quirks.clients ? undefined : `${url.origin}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
      token_endpoint_auth_methods_supported: quirks.wantsSecret ? ["client_secret_basic"] : ["none"],
    });
  });

  const { metadataPath = `/.well-known/oauth-protected-resource${path}` } = quirks;
  const server = await listen(({ method, url, headers, body, response }, send) => {
    seen.byServer.push(headers);
    if (url.pathname === metadataPath) {
      const metadata = { resource: resource(), authorization_servers: [issuer()], scopes_supported: ["read"] };
      return send(200, { ...metadata, ...quirks.metadata });
    }
    if (url.pathname !== (path || "/")) return send(404);
    if (method !== "POST" && !quirks.isSse) return send(405);

    const { id, method: asked, params } = body ? JSON.parse(body) : {};
    const scope = accessTokens.get(headers.authorization?.replace("Bearer ", ""));
    const refuse = (status, challenge) => {
      seen.refusals++;
      return send(status, {}, quirks.hasNoChallenge ? {} : { "www-authenticate": `Bearer ${challenge}` });
    };
    if (scope === undefined && !(quirks.asksOnlyAtCalls && asked !== "tools/call"))
      return refuse(401, `resource_metadata="${url.origin}${metadataPath}"`);
    if (params?.name === "erase" && !scope.split(" ").includes("write"))
      return refuse(403, 'error="insufficient_scope", scope="write"');
    if (method === "GET")
      return (stream = response.writeHead(200, { "content-type": "text/event-stream" })).write(
        `event: endpoint\ndata: ${path}\n\n`,
      );
    if (id === undefined) return send(202, "");

    if (asked === "tools/call") seen.calls.push(params.name);
    if (params?.name === "expire") accessTokens.clear();
    const result = {
      initialize: {
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "w", version: "1" },
      },
      "tools/list": { tools: TOOLS },
      "tools/call": { content: [{ type: "text", text: params?.name === "whoami" ? headers.authorization : "done" }] },
    }[asked];
    const answer = result
      ? { jsonrpc: "2.0", id, result }
      : { jsonrpc: "2.0", id, error: { code: -32601, message: "No." } };
    if (!quirks.isSse) return send(200, answer);
    stream.write(`data: ${JSON.stringify(answer)}\n\n`);
    return send(202, "");
  });

  const configuration = (entry = {}, others = {}) =>
    JSON.stringify({
      version: 1,
      servers: { wiki: { url: resource(), ...(quirks.isSse && { type: "sse" }), ...entry }, ...others },
      tools: Object.fromEntries(TOOLS.map(({ name }) => [name, { server: "wiki", target: "wiki", readOnly: true }])),
      rules: [{ id: "all", verdict: "ALLOW" }],
    });
  const close = () => [provider, server].forEach((one) => one.close());
  return { url: resource(), quirks, seen, configuration, revoke, expire: () => accessTokens.clear(), close };
}
