import type { Report } from "../../../sandbox/workshop/lesson.js";
import type { Home } from "./home.js";
import type { WorkshopState, ToWorkshop } from "./messages.js";

/** Answers the page from the report that it came with. */
export function exportedHome(report: Report): Home {
  let tell: (message: ToWorkshop) => void = () => {};
  return {
    canReplay: false,
    saved: undefined,
    save: () => {},
    listen: (listener) => (tell = listener),
    send(message) {
      if (message.type === "ready") tell({ type: "state", state: stateOf(report, 0) });
      if (message.type === "choose") tell({ type: "state", state: stateOf(report, Number(message.id)) });
      if (message.type === "present") tell({ type: "show", presenting: true });
      if (message.type === "copy") void navigator.clipboard.writeText(message.text);
    },
  };
}

function stateOf({ lessons, checkTable }: Report, opened: number): WorkshopState {
  const lesson = lessons[opened]!;
  const rows = checkTable.rows.map((row) => {
    const index = lessons.findIndex(({ name, title }) => name === row.name && title === row.title);
    return { ...row, id: index < 0 ? null : String(index) };
  });
  return {
    scenarios: lessons.map(({ name, title }, index) => ({ id: String(index), name, title, group: null })),
    opened: String(opened),
    setup: lesson.setup,
    lesson,
    problem: null,
    playing: false,
    checks: { rows, leftOut: checkTable.leftOut },
  };
}
