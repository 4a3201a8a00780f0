import * as vscode from "vscode";
import type { ToolSummary, ServerSummary } from "../../sandbox/editor/protocol.js";
import type { Place } from "../../sandbox/record/record.js";
import { plainText } from "../notify.js";
import { count } from "../panel/parts/format.js";
import type { Sandbox } from "../sandbox.js";
import { positionOf } from "../workspace.js";
import { guardWords } from "./guard-words.js";
import { TreeNode, icon, registerTree } from "./tree.js";

const SERVER_LOOKS: Record<ServerSummary["state"], { words: string; glyph: string; colour?: string }> = {
  starting: { words: "starting", glyph: "loading~spin" },
  running: { words: "running", glyph: "server-process" },
  failed: { words: "not running", glyph: "error", colour: "list.errorForeground" },
};

const NEEDS_SIGN_IN = { words: "needs sign-in", glyph: "account", colour: "list.warningForeground" };

/** It has no id, since a tool's is its name, and a server can give a tool any name. */
export class ServerNode extends TreeNode {
  readonly server: string;

  constructor(server: string, look: Partial<vscode.TreeItem>, children: TreeNode[]) {
    super(plainText(server), look, children);
    this.server = server;
  }
}

export function registerToolsTree(sandbox: Sandbox): vscode.Disposable {
  let roots: TreeNode[] = [];
  const tree = registerTree("gatehouse.tools", () => {
    sandbox.wake();
    return roots;
  });
  const draw = (nodes: TreeNode[]): void => {
    roots = nodes;
    tree.refresh();
  };
  return vscode.Disposable.from(
    tree,
    sandbox.on("config", ({ servers, tools }) => {
      const byServer = new Map(servers.map(({ name }) => [name, tools.filter(({ server }) => server === name)]));
      const enforced = !sandbox.status.auditOnly;
      draw([
        ...(enforced ? [] : [leaf("Nothing is enforced", "the bindings only say what would apply", "warning")]),
        ...servers.map((server) => serverNode(server, byServer.get(server.name) ?? [], enforced)),
        ...tools
          .filter(({ server }) => server === null || !byServer.has(server))
          .map((tool) => toolNode(tool, { enforced })),
      ]);
    }),
    // Its servers end with it.
    sandbox.onStatus(({ state }) => (state === "stopped" || state === "crashed") && draw([])),
  );
}

function serverNode(
  { name, state, problem, signIn, at }: ServerSummary,
  tools: ToolSummary[],
  enforced: boolean,
): TreeNode {
  const { words, glyph, colour } = signIn?.isNeeded ? NEEDS_SIGN_IN : SERVER_LOOKS[state];
  const unbound = tools.filter(({ binding }) => !binding).length;
  const counts = [tools.length > 0 && count(tools.length, "tool"), unbound > 0 && `${unbound} unbound`];
  const why = state === "failed" ? [leaf(problem ?? "It cannot be launched. See Problems.", "", "info", at)] : [];
  const command = { command: "gatehouse.signIn", title: "Sign In", arguments: [name] };
  const offer = new TreeNode("Sign In", { description: "opens your browser", iconPath: icon("sign-in"), command });
  const stop = new TreeNode("Cancel", {
    description: "stops the sandbox",
    iconPath: icon("debug-stop"),
    command: { command: "gatehouse.stop", title: "Stop Sandbox" },
  });
  return new ServerNode(
    name,
    {
      description: [words, ...counts].filter(Boolean).join(" · "),
      tooltip: plainText(problem ?? `The server ${name} is ${SERVER_LOOKS[state].words}.`),
      contextValue: ["server", signIn && "remote", signIn?.isSignedIn && "signedIn"].filter(Boolean).join(" "),
      iconPath: icon(glyph, colour),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    },
    [
      ...(signIn?.isNeeded ? [offer] : state === "starting" ? [stop] : why),
      ...tools.map((tool) => toolNode(tool, { enforced, isUnderServer: true })),
    ],
  );
}

function toolNode(tool: ToolSummary, { enforced = true, isUnderServer = false }): TreeNode {
  const { name, description, server, binding, definitionChange, misfit } = tool;
  const shared = { id: name, tooltip: plainText(description || name) };
  if (!binding) {
    return new TreeNode(plainText(name), {
      ...shared,
      description: enforced
        ? `unbound: ${tool.asksIfUnbound ? "calls need approval" : "calls are refused"}`
        : "unbound",
      contextValue: "unbound",
      iconPath: icon("circle-slash", "list.warningForeground"),
    });
  }

  const { at, target, channel, channelAttested, readOnly, pinned, sensitive, free, returns, rules } = binding;
  const line = (label: string, detail: string, glyph: string, place = at): TreeNode =>
    leaf(label, detail, glyph, place);
  const change = definitionChange && (definitionChange.accepted ? "definition changed" : "definition not accepted");
  const review = { command: "gatehouse.reviewDefinition", title: "Review", arguments: [name] };
  const pin = change
    ? new TreeNode(change, { description: "review it", iconPath: icon("pinned-dirty"), command: review })
    : line("pinned", "a changed definition blocks it", "pinned");
  const attested = channelAttested
    ? "attested by the host"
    : enforced
      ? "not attested: calls are blocked"
      : "not attested";
  const children = [
    ...(misfit === null ? [] : [line(misfit, "", "error")]),
    ...(pinned ? [pin] : []),
    line("target", target, "target"),
    ...(channel === undefined ? [] : [line(`channel ${channel}`, attested, channelAttested ? "key" : "lock")]),
    ...sensitive.map((argument) => line(argument.name, guardWords(argument), "shield", argument.at)),
    ...(free?.names.length ? [line("free", free.names.join(", "), "unlock", free.at)] : []),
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
  const facts = [kind, pinned && "pinned", !isUnderServer && (server ?? "no tool behind it")].filter(Boolean);
  const unruled = rules.every(({ verdict }) => verdict === "BLOCK") ? "no rule allows it" : null;
  const blocker = change ?? (misfit === null ? unruled : "binding does not fit");
  return new TreeNode(
    plainText(name),
    {
      ...shared,
      description: blocker ? `${enforced ? "blocked: " : ""}${blocker}` : plainText(facts.join(" · ")),
      contextValue: change ? "changed" : "tool",
      iconPath: blocker ? icon(change ? "pinned-dirty" : "error", "list.errorForeground") : icon(glyph),
    },
    children,
  );
}

function leaf(label: string, detail: string, glyph: string, place?: Place): TreeNode {
  const look = {
    description: plainText(detail),
    tooltip: plainText(`${label} ${detail}`),
    iconPath: icon(glyph),
    command: opening(place),
  };
  return new TreeNode(plainText(label), look);
}

function opening(place: Place | undefined): vscode.Command | undefined {
  if (!place) return undefined;
  const selection = new vscode.Range(positionOf(place), positionOf(place));
  return { command: "vscode.open", title: "Open", arguments: [vscode.Uri.file(place.file), { selection }] };
}
