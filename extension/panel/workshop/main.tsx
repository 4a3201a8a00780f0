import { render } from "preact";
import type { Report } from "../../../sandbox/workshop/lesson.js";
import { SendContext } from "../send.js";
import { App } from "./app.js";
import { editorHome } from "./editor-home.js";
import { exportedHome } from "./exported-home.js";
import { HomeContext } from "./home.js";
import "./workshop.css";

const report = document.getElementById("report")?.textContent;
const home = report ? exportedHome(JSON.parse(report) as Report) : editorHome();

render(
  <HomeContext value={home}>
    {/* The parts that come from the Calls panel ask for nothing else here. */}
    <SendContext value={(message) => (message.type === "copy" || message.type === "open") && home.send(message)}>
      <App />
    </SendContext>
  </HomeContext>,
  document.getElementById("root") ?? document.body,
);
