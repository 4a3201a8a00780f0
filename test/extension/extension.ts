// What the tests in the extension host share.
import assert from "node:assert/strict";
import { extensions } from "vscode";
import type { CallRow } from "../../sandbox/record/row.js";
import { eventually } from "../support/eventually.js";

export interface Gatehouse {
  status(): { state: string; problem?: unknown };
  pid(): number | undefined;
  rows(): CallRow[];
}

export async function activateGatehouse(): Promise<Gatehouse> {
  const extension = extensions.getExtension<Gatehouse>("gatehouse.mcp-gatehouse");
  assert.ok(extension, "The editor did not load the extension.");
  return extension.activate();
}

export function reachesState(gatehouse: Gatehouse, state: string): Promise<void> {
  return eventually(() => assert.equal(gatehouse.status().state, state));
}
