import assert from "node:assert/strict";
import { read } from "./read-servers.js";

const SECRET = "u8Hq27LLmz40xPe1";
const json = JSON.stringify;
const withArgs = (args) => read(".mcp.json", { mcpServers: { till: { command: "till", args } } });
const filledFrom = (lifted, entry) =>
  JSON.parse(json(entry), (_, value) =>
    typeof value === "string" ? value.replace(/\$\{env:(\w+)\}/g, (whole, name) => lifted[name] ?? whole) : value,
  );

describe("a secret in a server's settings", () => {
  const inArgs = [
    ["--config", json({ searchApiKey: SECRET, region: "north" })],
    [`--config=${json({ db: { privateKey: `${SECRET}"\\x` } })}`],
    ["--config", json(json({ token: SECRET }))],
    ["--config", json({ inner: json({ password: SECRET }) })],
    ["--config", `{ apiKey: '${SECRET}' }`],
    ["--config", json({ keys: [`sk-${SECRET}${SECRET}`] })],
    ["--config", json({ uri: `postgres://me:${SECRET}@db/app` })],
    [`https://till.example/mcp?shop=7&api_key=${SECRET}&page=2`],
    [`--url=https://till.example/mcp?accessKey=${SECRET}`],
    [`https://till.example/s/${SECRET}${SECRET}/mcp`],
    ["--header", `X-Api-Key: ${SECRET}`],
    [`--header=X-Shop: Bearer ${SECRET}`],
    ["run", "-e", `TILL_TOKEN=${SECRET}`, "-e", "TILL_KEY", "image"],
    [`--env=TILL_TOKEN=${SECRET}`],
    [`--env=DB=postgres://me:${SECRET}@db/app`],
    [`Server=db;User Id=me;Pwd=${SECRET};Encrypt=true`],
    ["-c", `cd shop && TILL_TOKEN=${SECRET} till --api-key "${SECRET}x" --token ${SECRET}y`],
    ["-c", `npx -y till --token ${SECRET}`],
    ["-c", `till --header "Authorization: Bearer ${SECRET}"`],
    [`postgres://me:${SECRET}@\${DB_HOST}/app`],
    [`--token=${SECRET}`, `--token=${SECRET}other`],
  ].map((args) => ({ command: "till", args }));
  for (const server of [
    ...inArgs,
    { command: "till", env: { TILL_HEADERS: json({ Authorization: `Bearer ${SECRET}`, Version: "2" }) } },
    { url: `https://\${HOST}/mcp?token=${SECRET}` },
    { url: `https://till.example/mcp?config=${encodeURIComponent(json({ apiKey: SECRET }))}` },
  ])
    it(`is left out of ${json(server).replaceAll(SECRET, "…")}, and the server still gets it`, async () => {
      const { entries, lifted, notes } = await read(".mcp.json", { mcpServers: { till: server } });
      assert.ok(!json([entries, notes]).includes(SECRET), json(entries));
      assert.deepEqual(filledFrom(lifted, entries.till), server);
    });

  it("takes only itself out of JSON", async () => {
    const { entries } = await withArgs(["--config", json({ searchApiKey: SECRET, region: "north" })]);
    assert.equal(entries.till.args[1], '{"searchApiKey":"${env:TILL_SEARCH_API_KEY}","region":"north"}');
  });

  it("is left out of JSON in base64, and of a variable's default", async () => {
    const { entries } = await withArgs(["--config", btoa(json({ apiKey: SECRET })), `\${TILL_TOKEN:-${SECRET}}`]);
    assert.deepEqual(entries.till.args, ["--config", "${env:TILL_CONFIG}", "${env:TILL_TOKEN}"]);
  });

  it("is not seen in ordinary arguments", async () => {
    const args = [
      "@modelcontextprotocol/server-sequential-thinking@2025.7.1",
      `ghcr.io/shop/till@sha256:${"0a1b".repeat(16)}`,
      `git+https://git.example/shop/till@${"0a1b".repeat(10)}`,
      "https://till.example:8443/mcp?shop=north-7",
      json({ sortKey: "created", maxTokens: 200_000, apiKey: "${TILL_KEY}" }),
      btoa(json({ region: "north" })),
      "Authorization:${AUTH_HEADER}",
      "Authorization: Bearer ${TILL_TOKEN}",
      "${REGION:-north-east}",
      "--key=./till.pem",
      "a=".repeat(20_000),
      "C:\\Users\\kim\\till",
    ];
    assert.deepEqual((await withArgs(args)).entries.till.args, args);
  });
});
