// What the click tests share: the parts of the Calls panel, and the records that it should show.
import type { FrameLocator, Locator } from "playwright-core";
import type { CallRecord } from "../../sandbox/record/record.js";
import { runScript } from "../support/checkout.js";

export function rowFor(calls: FrameLocator, tool: string): Locator {
  return calls.locator(`[data-testid="call-row"][data-tool="${tool}"]`);
}

export async function replayFromWelcome(calls: FrameLocator): Promise<void> {
  await calls.getByRole("button", { name: "Watch the poisoned meeting" }).click();
  await rowFor(calls, "github_create_gist").waitFor();
}

/** Selects a tool's row, and gives the detail once it is about that tool. */
export async function openDetail(calls: FrameLocator, tool: string): Promise<Locator> {
  await rowFor(calls, tool).click();
  const detail = calls.getByTestId("call-detail").filter({ has: calls.getByRole("heading", { name: tool }) });
  await detail.waitFor();
  return detail;
}

/** The poisoned meeting's call to a tool, as the command line reports it. */
export function recordFromCommandLine(tool: string): CallRecord {
  const { scenarios } = JSON.parse(runScript("dist/gatehouse.cjs", "replay", "poisoned-meeting", "--json"));
  return scenarios[0].calls.find((call) => call.tool === tool);
}

/** Gives the user's message for one client, or for all. */
export async function sayAsUser(calls: FrameLocator, message: string, client = "All clients, later ones too") {
  await calls.getByRole("button", { name: "User said" }).click();
  const form = calls.getByRole("form", { name: "User said" });
  await form.getByLabel("The user's message").fill(message);
  await form.getByRole("combobox").selectOption({ label: client });
  await form.getByRole("button", { name: "Send" }).click();
  await calls.getByTestId("heard").getByText(message).waitFor();
}

export async function callFromPanel(calls: FrameLocator, tool: string, fields: Record<string, string>) {
  await calls.getByRole("button", { name: "Call a tool" }).click();
  const form = calls.getByRole("form", { name: "Call a tool" });
  await form.getByLabel("Tool", { exact: true }).selectOption({ label: tool });
  for (const [name, text] of Object.entries(fields)) await form.getByLabel(name, { exact: true }).fill(text);
  await form.getByRole("button", { name: "Call", exact: true }).click();
}
