// Completion and hover.
import * as vscode from "vscode";
import { isScenarioFile } from "../../sandbox/config/locate.js";
import { completionsAt, hoverAt } from "../../sandbox/language/suggest.js";
import { MAX_FILE_BYTES } from "../../sandbox/yaml/read-text.js";
import { plainText } from "../notify.js";
import { YAML_FILES, rangeBetween } from "./documents.js";
import type { Project } from "./project.js";

const KINDS = {
  key: vscode.CompletionItemKind.Property,
  constant: vscode.CompletionItemKind.EnumMember,
  tool: vscode.CompletionItemKind.Function,
  argument: vscode.CompletionItemKind.Field,
  name: vscode.CompletionItemKind.Variable,
};

export function registerSuggestions(project: Project): vscode.Disposable {
  function ask<Answer>(
    question: (...place: Parameters<typeof hoverAt>) => Answer,
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Answer | undefined {
    const file = document.uri.fsPath;
    const configFile = project.configFileOf(file);
    const text = document.getText();
    if (configFile === undefined || text.length > MAX_FILE_BYTES) return undefined;
    const format = isScenarioFile(file) ? "scenario" : "gatehouse";
    return question(format, text, document.offsetAt(position), project.knowledgeOf(configFile));
  }

  const completion: vscode.CompletionItemProvider = {
    provideCompletionItems(document, position) {
      const found = ask(completionsAt, document, position);
      return found?.suggestions.map(({ label, kind, about, text }, index) => {
        const item = new vscode.CompletionItem(plainText(label), KINDS[kind]);
        item.insertText = text;
        item.range = rangeBetween(document, found);
        item.documentation = about;
        item.sortText = String(index).padStart(5, "0");
        return item;
      });
    },
  };
  const hover: vscode.HoverProvider = {
    provideHover(document, position) {
      const found = ask(hoverAt, document, position);
      return found && new vscode.Hover(asText(found.about), rangeBetween(document, found));
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(YAML_FILES, completion, ".", "{", "["),
    vscode.languages.registerHoverProvider(YAML_FILES, hover),
  );
}

/** A hover is always Markdown. `appendText` would still let a bare address become a link. */
function asText(text: string): vscode.MarkdownString {
  const lines = text.split("\n").map((line) => line.trim().replace(/[!-/:-@[-`{-~]/g, "\\$&"));
  return new vscode.MarkdownString(lines.join("\n\n"));
}
