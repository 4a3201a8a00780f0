import * as vscode from "vscode";

export class TreeNode extends vscode.TreeItem {
  readonly children: TreeNode[];

  constructor(label: string, look: Partial<vscode.TreeItem>, children: TreeNode[] = []) {
    super(
      label,
      children.length > 0 ? vscode.TreeItemCollapsibleState.Collapsed : vscode.TreeItemCollapsibleState.None,
    );
    Object.assign(this, look);
    this.children = children;
  }
}

/** A native tree that is built whole each time it is refreshed. */
export function registerTree(
  id: string,
  roots: () => TreeNode[] | Promise<TreeNode[]>,
): vscode.Disposable & { refresh(): void } {
  const changed = new vscode.EventEmitter<void>();
  const registration = vscode.window.registerTreeDataProvider<TreeNode>(id, {
    onDidChangeTreeData: changed.event,
    getTreeItem: (node) => node,
    getChildren: (node) => node?.children ?? roots(),
  });
  return { refresh: () => changed.fire(), dispose: () => registration.dispose() };
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}
