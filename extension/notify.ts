import * as vscode from "vscode";
import type { Place } from "../sandbox/record/record.js";
import { clip, messageOf, visible } from "../sandbox/util/text.js";
import { SandboxError } from "./sandbox-error.js";
import { openPlace } from "./workspace.js";

/** Text for a label or a notification, where `$(name)` would draw an icon and `[a](command:b)` would be a link. */
export function plainText(text: string): string {
  return visible(clip(text, 600)).replaceAll("](", "] (").replaceAll("$(", "$ (");
}

export function showProblem(message: string, at?: Place): void {
  const buttons = at ? ["Open"] : [];
  void vscode.window
    .showErrorMessage(plainText(message), ...buttons)
    .then((choice) => (choice && at ? openPlace(at) : undefined));
}

export function showError(error: unknown): void {
  const [first = "", ...more] = messageOf(error).split("\n");
  showProblem(
    more.length > 0 ? `${first} (And ${more.length} more.)` : first,
    error instanceof SandboxError ? error.at : undefined,
  );
}
