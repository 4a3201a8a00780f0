// The editor's documents, as the checks read them.
import * as vscode from "vscode";
import type { Span } from "../../sandbox/yaml/problem.js";
import { MAX_FILE_BYTES, type ReadText, readText } from "../../sandbox/yaml/read-text.js";
import { asEditorPath, positionOf } from "../workspace.js";

// By name, since other extensions give YAML files languages of their own.
export const YAML_GLOB = "**/*.{yaml,yml}";
export const YAML_FILES: vscode.DocumentSelector = { scheme: "file", pattern: YAML_GLOB };

export function isYaml({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && /\.ya?ml$/i.test(uri.path);
}

/** The editor's text where it is not saved yet. Saved files come from disk, so that their encoding is checked too. */
export const readUnsaved: ReadText = (file) => {
  const text = vscode.workspace.textDocuments
    .find(
      (document) => document.isDirty && document.uri.scheme === "file" && document.uri.fsPath === asEditorPath(file),
    )
    ?.getText();
  return text === undefined || text.length > MAX_FILE_BYTES ? readText(file) : text;
};

export function rangeOf(span: Span): vscode.Range {
  return new vscode.Range(positionOf(span), positionOf({ line: span.endLine, column: span.endColumn }));
}

export function rangeBetween(
  document: vscode.TextDocument,
  { start, end }: { start: number; end: number },
): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}
