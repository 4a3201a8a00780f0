// Quick fixes on the line of a configuration that has lately denied a call.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { CallRecord } from "../../sandbox/record/record.js";
import { visible } from "../../sandbox/util/text.js";
import { YAML_FILES } from "../language/documents.js";
import type { Logs } from "../logs.js";
import { plainText, showError } from "../notify.js";
import { changedLines, nextStepAfterFix, priceInShort, priceLines } from "../panel/fixes/fix-words.js";
import type { Offer, OfferedFix } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";
import type { CallsView } from "../views/calls.js";
import type { Offers } from "./offers.js";

const [SHOW, CONFIRM] = ["gatehouse.showFixes", "gatehouse.confirmFix"];
const MAX_LOOKED_AT = 20;
const FRESH_MS = 60_000;
/** The editor drops a slow answer, and then says that there are no fixes. */
const PATIENCE_MS = 300;

export function registerDenialActions(
  sandbox: Sandbox,
  logs: Logs,
  calls: CallsView,
  offers: Offers,
): vscode.Disposable {
  let allowedNow = new Set<string>();
  let latest: { callId: string; at: number; offer: Promise<Offer | undefined> } | undefined;

  async function latestDeniedAt(document: vscode.TextDocument, line: number): Promise<CallRecord | undefined> {
    // Moving the cursor must not start a sandbox that was stopped.
    if (sandbox.status.state !== "running") return undefined;
    const { shown } = logs;
    const denied = shown.rows().filter(({ id, verdict }) => verdict !== "ALLOW" && !allowedNow.has(id));
    if (document.isDirty || denied.length === 0) return undefined;
    const records = await Promise.all(denied.slice(-MAX_LOOKED_AT).map(({ id }) => shown.record(id)));
    const { latestDeniedBy } = await import("./denying-lines.js");
    return latestDeniedBy(
      records.filter((record) => record !== undefined),
      document.uri.fsPath,
      line + 1,
    );
  }

  /** The editor asks at each move of the cursor, so a price is worked out once for a while. */
  function offerFor(callId: string): Promise<Offer | undefined> {
    if (latest?.callId !== callId || Date.now() - latest.at > FRESH_MS)
      latest = { callId, at: Date.now(), offer: offers.forCall(callId).catch(() => undefined) };
    return latest.offer;
  }

  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, { start }) {
      const record = await latestDeniedAt(document, start.line);
      if (!record) return [];
      const offer = await Promise.race([offerFor(record.id), sleep(PATIENCE_MS, undefined)]);
      if (offer?.passesNow) return [];
      return [
        ...(offer?.obstacle === null ? offer.fixes : []).map((fix) =>
          actionOf(`${fix.title} (${priceInShort(fix)})…`, CONFIRM, fix, record),
        ),
        actionOf(`Show the fixes for the denied call to ${record.tool}`, SHOW, record.id),
      ];
    },
  };

  async function confirm(fix: OfferedFix, record: CallRecord): Promise<void> {
    const { removed, added } = changedLines(fix);
    const lines = [
      ...priceLines(fix).flatMap(({ text, items }) => [text, ...items.map((item) => `• ${item}`), ""]),
      ...fix.cautions.flatMap((caution) => [`Caution: ${caution}`, ""]),
      ...removed.map((line) => `− ${line}`),
      ...added.map((line) => `+ ${line}`),
    ];
    const detail = lines.map(visible).join("\n");
    if (!(await vscode.window.showInformationMessage(plainText(fix.title), { modal: true, detail }, "Apply"))) return;
    await offers.apply(fix.id);
    void vscode.window.showInformationMessage(plainText(`The fix is saved. ${nextStepAfterFix(record)}`));
  }

  return vscode.Disposable.from(
    sandbox.on("config", () => (latest = undefined)),
    sandbox.on("verdictChanges", ({ changes }) => {
      allowedNow = new Set(changes.flatMap(({ id, now }) => (now === "ALLOW" ? id : [])));
    }),
    vscode.languages.registerCodeActionsProvider(YAML_FILES, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.commands.registerCommand(SHOW, (callId: string) => calls.showFixes(callId).catch(showError)),
    vscode.commands.registerCommand(CONFIRM, (fix: OfferedFix, record: CallRecord) =>
      confirm(fix, record).catch(showError),
    ),
  );
}

function actionOf(title: string, command: string, ...args: unknown[]): vscode.CodeAction {
  const action = new vscode.CodeAction(plainText(title), vscode.CodeActionKind.QuickFix);
  action.command = { title, command, arguments: args };
  return action;
}
