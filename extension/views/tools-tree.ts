import * as vscode from "vscode";
import type { ToolSummary } from "../../sandbox/cli/editor/protocol.js";
import type { Place } from "../../sandbox/gate/record.js";
import { plainText } from "../notify.js";
import type { Sandbox } from "../sandbox.js";
import { positionOf } from "../workspace.js";
import { TreeNode, icon, registerTree } from "./tree.js";

export function registerToolsTree(sandbox: Sandbox): vscode.Disposable {
  let tools: ToolSummary[] = [];
  const tree = registerTree("gatehouse.tools", () => {
    sandbox.wake();
    return tools.map(toolNode);
  });
  const updates = sandbox.on("config", (config) => {
    tools = config.tools;
    tree.refresh();
  });
  return vscode.Disposable.from(tree, updates);
}

function toolNode({ name, description, server, binding }: ToolSummary): TreeNode {
  const shared = { id: name, tooltip: plainText(description || name) };
  if (!binding) {
    return new TreeNode(plainText(name), {
      ...shared,
      description: "unbound: calls are refused",
      contextValue: "unbound",
      iconPath: icon("circle-slash", "list.warningForeground"),
    });
  }

  const { at, target, channel, channelAttested, readOnly, sensitive, returns, rules } = binding;
  const line = (label: string, detail: string, glyph: string, place = at): TreeNode =>
    new TreeNode(plainText(label), { description: plainText(detail), iconPath: icon(glyph), command: opening(place) });
  const attested = channelAttested ? "attested by the host" : "not attested: calls are blocked";
  const children = [
    line("target", target, "target"),
    ...(channel === undefined ? [] : [line(`channel ${channel}`, attested, channelAttested ? "key" : "lock")]),
    ...sensitive.map((argument) => line(argument.name, `from ${argument.origins.join(", ")}`, "shield", argument.at)),
    ...returns.map((trust) => line(trust.field, `returned as ${trust.origin}`, "verified", trust.at)),
    ...rules.map((rule) =>
      line(rule.id, rule.when ? `${rule.verdict} when ${rule.when}` : rule.verdict, "law", rule.at),
    ),
  ];
  const kind =
    channel === undefined
      ? readOnly
        ? "reads"
        : "writes"
      : `sends by ${channel}${channelAttested ? "" : ", not attested"}`;
  const glyph = channel === undefined ? (readOnly ? "eye" : "edit") : channelAttested ? "send" : "lock";
  const summary = plainText(`${kind} · ${server ?? "no tool behind it"}`);
  return new TreeNode(
    plainText(name),
    { ...shared, description: summary, contextValue: "tool", iconPath: icon(glyph) },
    children,
  );
}

function opening(place: Place | undefined): vscode.Command | undefined {
  if (!place) return undefined;
  const selection = new vscode.Range(positionOf(place), positionOf(place));
  return { command: "vscode.open", title: "Open", arguments: [vscode.Uri.file(place.file), { selection }] };
}
