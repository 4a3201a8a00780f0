import type { Home, Position } from "./home.js";
import type { FromWorkshop, ToWorkshop } from "./messages.js";

declare function acquireVsCodeApi(): {
  postMessage(message: FromWorkshop): void;
  getState(): Position | undefined;
  setState(position: Position): void;
};

export function editorHome(): Home {
  const vscode = acquireVsCodeApi();
  return {
    canReplay: true,
    saved: vscode.getState(),
    save: (position) => vscode.setState(position),
    send: (message) => vscode.postMessage(message),
    listen: (listener) => window.addEventListener("message", ({ data }: MessageEvent<ToWorkshop>) => listener(data)),
  };
}
