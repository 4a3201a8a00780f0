// The only file that knows it runs in VS Code.
import { render } from "preact";
import { App } from "./app.js";
import type { FromPanel, ToPanel } from "./messages.js";
import "./panel.css";
import { SendContext } from "./send.js";
import { PanelModel, type SavedView } from "./state/panel-model.js";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): SavedView | undefined;
  setState(view: SavedView): void;
};

const vscode = acquireVsCodeApi();
const send = vscode.postMessage.bind(vscode);
const model = new PanelModel(
  vscode.getState(),
  (view) => vscode.setState(view),
  () => document.querySelector(".card:hover") !== null,
);

// A burst of messages is taken in once a frame, so that it is drawn once.
const inbox: ToPanel[] = [];
window.addEventListener("message", (event: MessageEvent<ToPanel>) => {
  if (inbox.push(event.data) > 1) return;
  requestAnimationFrame(() => {
    for (const message of inbox.splice(0)) model.receive(message);
  });
});

render(
  <SendContext value={send}>
    <App model={model} />
  </SendContext>,
  document.getElementById("root") ?? document.body,
);
send({ type: "ready" });
