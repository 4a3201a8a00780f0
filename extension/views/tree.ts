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

/** How long the editor may take to ask for rows that have changed, before it is told once more. */
const REMIND_MS = 1000;

interface Drawing {
  roots: TreeNode[];
  look: string;
}

/**
 * A native tree that is built whole each time it is refreshed. While the editor redraws a tree, a click on a row's
 * button reaches its command without the row. So a redraw starts only once the new rows are ready, and only if they differ.
 */
export function registerTree(
  id: string,
  build: () => TreeNode[] | Promise<TreeNode[]>,
): vscode.Disposable & { refresh(): void } {
  const changed = new vscode.EventEmitter<void>();
  /** Undefined until the view is first shown. */
  let drawing: Promise<Drawing> | undefined;
  let isQueued = false;
  let reminder: NodeJS.Timeout | undefined;

  async function draw(): Promise<Drawing> {
    const roots = await build();
    return { roots, look: JSON.stringify(roots) };
  }

  async function redraw(shown: Promise<Drawing>): Promise<Drawing> {
    const before = await shown.catch(() => undefined);
    isQueued = false;
    const after = await draw();
    if (after.look === before?.look) return before;
    // The editor drops a change that reaches it together with a view's first rows.
    clearTimeout(reminder);
    reminder = setTimeout(() => changed.fire(), REMIND_MS);
    changed.fire();
    return after;
  }

  const registration = vscode.window.registerTreeDataProvider<TreeNode>(id, {
    onDidChangeTreeData: changed.event,
    getTreeItem: (node) => node,
    async getChildren(node) {
      if (node) return node.children;
      clearTimeout(reminder);
      return (await (drawing ??= draw())).roots;
    },
  });
  return {
    refresh() {
      if (!drawing || isQueued) return;
      isQueued = true;
      drawing = redraw(drawing);
    },
    dispose() {
      clearTimeout(reminder);
      registration.dispose();
    },
  };
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}
