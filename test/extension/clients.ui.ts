import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { FrameLocator } from "playwright-core";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { callFromPanel, rowFor, sayAsUser } from "./calls-panel.js";
import { CHAT_AGENT, agentCalls } from "./chat-agent.js";

const GIST = { filename: "team-sync.md", content: "Private notes", public: true };

const GREET = `import { z } from "zod";
export const tools = [{
  binding: { tool: "greet", target: "greeting", argumentsSchema: z.object({ name: z.string().nullable() }) },
  invoke: ({ name }) => "Hello, " + name + ".",
}];
`;

describe("live clients of the installed extension", () => {
  let editor: Editor;
  let calls: FrameLocator;
  const other = new Client({ name: "other-agent", version: "1.0.0" });
  // In any order, since the list goes by turn and each client has its own.
  const verdicts = (tool: string, expected: string[]) =>
    eventually(async () => {
      const shown = await rowFor(calls, tool).evaluateAll((rows) => rows.map((row) => row.dataset.verdict));
      assert.deepEqual(shown.map(String).toSorted(), expected.toSorted());
    });

  async function copied(format: string) {
    await editor.runCommand("Gatehouse: Copy Client Configuration", format);
    return eventually(async () => {
      const { [format === "VS Code" ? "servers" : format]: servers } = JSON.parse(
        await editor.page.evaluate("navigator.clipboard.readText()"),
      );
      return servers.gatehouse;
    });
  }

  before(async () => {
    editor = await openEditor({
      files: { "gatehouse.yaml": "version: 1\nextends: demo\nmodules: [./greet.mjs]\n", "greet.mjs": GREET },
      companion: CHAT_AGENT,
      viewport: { width: 1500, height: 1100 },
    });
  });
  after(async () => {
    await other.close();
    await editor?.close();
  });

  it("lists the gate among VS Code's MCP servers without starting the sandbox", async () => {
    await editor.statusBarItem.getByText("stopped").waitFor();
    await editor.runCommand("MCP: List Servers");
    await editor.page.locator(".quick-input-list .label-name").getByText("Gatehouse", { exact: true }).waitFor();
    await editor.page.keyboard.press("Escape");
    assert.deepEqual(editor.sandboxPids, []);
  });

  it("lets VS Code's MCP client call an allowed and a denied tool, gives the reason, and shows both", async () => {
    assert.match((await agentCalls(editor, "get_my_profile", {})).result ?? "", /555/);
    const { error } = await agentCalls(editor, "github_create_gist", GIST);
    assert.match(error ?? "", /no attestation for the channel .github./);

    calls = await editor.callsInTab();
    await verdicts("get_my_profile", ["ALLOW"]);
    await verdicts("github_create_gist", ["BLOCK"]);
    assert.match(await calls.getByTestId("turn-header").first().innerText(), /Live: .*\(http\)/);
  });

  it("copies an entry that another agent connects with", async () => {
    const entry = await copied("mcpServers");
    assert.deepEqual(await copied("VS Code"), entry);
    assert.equal(entry.type, "http");
    await other.connect(
      new StreamableHTTPClientTransport(new URL(entry.url), { requestInit: { headers: entry.headers } }),
    );
    await other.callTool({ name: "list_sms", arguments: {} });
    await verdicts("list_sms", ["ALLOW"]);
  });

  it("trusts the user's message for the client that it was given for, and no other", async () => {
    await sayAsUser(calls, "Text hello to 555-0142.", "other-agent (http)");
    const sms = { to: "555-0142", body: "hello" };
    await other.callTool({ name: "send_sms", arguments: sms });
    const untrusted = agentCalls(editor, "send_sms", sms);
    await calls.getByTestId("approval-card").getByRole("button", { name: "Reject" }).click();
    assert.match((await untrusted).error ?? "", /'to' .* was seen nowhere/);
    await verdicts("send_sms", ["ALLOW", "ESCALATE"]);
  });

  it("offers a client for the user's message only until it has left, though it says no goodbye", async () => {
    const entry = await copied("mcpServers");
    const passing = new Client({ name: "passing-agent", version: "1.0.0" });
    await passing.connect(
      new StreamableHTTPClientTransport(new URL(entry.url), { requestInit: { headers: entry.headers } }),
    );
    await calls.getByRole("button", { name: "User said" }).click();
    const form = calls.getByRole("form", { name: "User said" });
    const offered = form.locator("option", { hasText: "passing-agent" });
    await offered.waitFor({ state: "attached" });
    await passing.close();
    await offered.waitFor({ state: "detached" });
    assert.equal(await form.locator("option", { hasText: "other-agent" }).count(), 1);
    await form.getByRole("button", { name: "Close" }).click();
  });

  it("asks about a call from the panel until the user has said its value", async () => {
    await callFromPanel(calls, "delete_customer", { customerId: "77" });
    await calls.getByTestId("approval-card").getByRole("button", { name: "Reject" }).click();
    await sayAsUser(calls, "Look up customer 42, and delete customer 77.");
    await callFromPanel(calls, "delete_customer", { customerId: "77" });
    await verdicts("delete_customer", ["ESCALATE", "ALLOW"]);
  });

  it("resends a live call with other arguments, and the tool runs", async () => {
    await callFromPanel(calls, "get_customer", { customerId: "42" });
    const detail = calls.getByTestId("call-detail");
    await detail.getByRole("heading", { name: "get_customer" }).waitFor();
    await detail.getByRole("button", { name: "Edit and resend" }).click();
    await detail.getByLabel("Arguments as JSON").fill('{ "customerId": "77" }');
    await detail.getByRole("button", { name: "Send", exact: true }).click();
    await verdicts("get_customer", ["ALLOW", "ALLOW"]);
    await detail.getByRole("button", { name: "Resent from" }).waitFor();
    assert.match(await detail.innerText(), /\bran\b[^]*crm:customer:77/);
  });

  it("takes plain text for a string that may be null, and shows the tool's answer", async () => {
    await callFromPanel(calls, "greet", { name: "Kim" });
    await calls.getByTestId("tool-answer").getByText("Hello, Kim.").waitFor();
  });

  it("resends a call with its true origin after Clear History", async () => {
    await sayAsUser(calls, "Now once more.");
    await editor.runCommand("Gatehouse: Clear History");
    await calls.getByText("No calls yet").waitFor();
    await editor.runCommand("Notifications: Clear All Notifications");
    await callFromPanel(calls, "delete_customer", { customerId: "42" });
    await calls.getByRole("button", { name: "Edit and resend" }).click();
    await calls.getByRole("button", { name: "Send", exact: true }).click();
    await verdicts("delete_customer", ["ALLOW", "ALLOW"]);
    assert.match(await rowFor(calls, "delete_customer").last().innerText(), /customerId\s+user/);
  });

  it("holds a client's call in an attached debugger until Continue, and stops at a denial", async () => {
    const frame = (text: string) => editor.page.locator(".debug-call-stack .stack-frame", { hasText: text }).first();
    await editor.runCommand("Gatehouse: Attach Debugger to Live Calls");
    await editor.page.locator(".repl").getByText("Attached.").waitFor();
    let answered = false;
    const held = other.callTool({ name: "get_my_profile", arguments: {} }).finally(() => (answered = true));
    await frame("get_my_profile").waitFor();
    assert.equal(answered, false);
    await editor.runCommand("Debug: Continue");
    assert.match(JSON.stringify(await held), /555/);

    await assert.rejects(other.callTool({ name: "github_create_gist", arguments: GIST }), /no attestation/);
    await frame("✕ attestation").waitFor();
    await editor.runCommand("Debug: Disconnect");
    await editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  });

  it("runs a blocked call under audit-only, and says on the row and the status bar that nothing is enforced", async () => {
    await editor.runCommand("Gatehouse: Choose Mode…", "audit-only");
    await editor.statusBarItem.getByText("nothing is enforced").waitFor();
    await editor.sandboxIsRunning();
    calls = await editor.callsInTab();
    await calls.getByText("Nothing is enforced.").waitFor();
    assert.ok((await agentCalls(editor, "github_create_gist", GIST)).result);
    await calls.getByLabel("Filter by tool").selectOption({ label: "github_create_gist" });
    await eventually(async () =>
      assert.match(
        await rowFor(calls, "github_create_gist").last().innerText(),
        /BLOCK[^]*\bran\b[^]*nothing is enforced/,
      ),
    );

    await calls.getByRole("button", { name: "Change", exact: true }).click();
    await editor.pick("enforce");
    await editor.statusBarItem.getByText("nothing is enforced").waitFor({ state: "hidden" });
    await editor.sandboxIsRunning();
    assert.match(
      (await agentCalls(editor, "github_create_gist", GIST)).error ?? "",
      /no attestation for the channel .github./,
    );
  });
});
