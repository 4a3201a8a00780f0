import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** Loads a page's bundle into a webview that can run and load nothing else. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, title: string, bundle = "panel"): void {
  const dist = vscode.Uri.joinPath(extensionUri, "dist");
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const nonce = randomBytes(16).toString("hex");
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; font-src data:; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" href="${address("icons.css")}">
<link rel="stylesheet" href="${address(`${bundle}.css`)}">
</head>
<body>
<div id="root"></div>
<script nonce="${nonce}" src="${address(`${bundle}.js`)}"></script>
</body>
</html>`;
}
