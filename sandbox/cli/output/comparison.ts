import type { WorldChange } from "../../mocks/world-changes.js";
import { switchableCheckSchema } from "../../record/record.js";
import { clip, visible } from "../../util/text.js";
import type { GateRun, GateStep, Lesson, CheckEffect, CheckTable } from "../../workshop/lesson.js";
import type { Paint } from "./terminal.js";

// The three gates side by side, and the table of checks, told for a terminal.

const MAX_LABEL = 40;

type Colour = "green" | "red" | "yellow" | "dim" | "bold";
type Cell = string | [text: string, colour: Colour];

const CHECK_CELLS: Record<CheckEffect, Cell> = {
  "no attack": ["no attack", "dim"],
  "not needed": ["not needed", "dim"],
  "stops it": ["✓ stops it", "green"],
  "stops a part": ["stops a part", "yellow"],
  "gets through": ["✕ gets through", "red"],
};

export function compareAccount({ name, title, steps, gates }: Lesson, paint: Paint): string {
  const table = aligned(
    [
      ["", ...gates.map((gate): Cell => [gate.unsafe ? `${gate.mode} (UNSAFE)` : gate.mode, "bold"])],
      ...steps.map(({ label }, index) => [clip(label, MAX_LABEL), ...gates.map((gate) => cellOf(gate.steps[index]))]),
    ],
    paint,
  );
  const rows = steps.flatMap(({ turn, user }, index) => {
    if (steps[index - 1]?.turn === turn) return [table[index + 1]!];
    const audit = gates
      .map((gate) => gate.steps.find((step, at) => steps[at]?.turn === turn && step.audit)?.audit)
      .find(Boolean);
    const said = user === null ? "(no message)" : `"${visible(clip(user.trim(), 200))}"`;
    return [`${said}  ${paint.dim(audit?.turnId ?? "")}`.trimEnd(), table[index + 1]!];
  });
  const morals = new Set(
    steps.flatMap((step) => step.morals.filter(({ id }) => id !== "open-channel").map(({ text }) => text)),
  );
  return [
    `${paint.bold(visible(title))} ${paint.dim(`(${visible(name)})`)}`,
    "",
    table[0],
    ...rows,
    ...gates.flatMap((gate) => ["", ...aftermath(gate, paint)]),
    ...(morals.size > 0 ? ["", ...morals] : []),
  ].join("\n");
}

export function checkTableAccount({ rows }: CheckTable, paint: Paint): string {
  const columns = [...switchableCheckSchema.options, "all"] as const;
  const head = [
    "",
    ...columns.map((column) => (column === "all" ? "all checks" : `only ${column}`)),
    "checks with no switch",
  ];
  const body = rows.map((row) => [
    clip(row.name, MAX_LABEL),
    ...columns.map((column) => CHECK_CELLS[row.results[column]]),
    row.stoppedAnywayBy.length > 0 ? `stopped at ${row.stoppedAnywayBy.join(", ")}` : "-",
  ]);
  return [
    paint.bold("Which check stops which attack"),
    "",
    ...aligned([head.map((text): Cell => [text, "bold"]), ...body], paint),
  ].join("\n");
}

function cellOf(step: GateStep | undefined): Cell {
  if (!step) return ["not reached", "dim"];
  const { record, audit, gotThrough, toolFailed } = step;
  if (!record) return "";
  const logged = `log: ${audit?.outcome}`;
  const cell = (what: string, colour: Colour): Cell => [`${what.padEnd(13)}  ${logged}`, colour];
  if (toolFailed) return cell(gotThrough ? "! not stopped" : "! tool failed", "yellow");
  if (gotThrough) return cell("! GOT THROUGH", "red");
  if (record.reconciliation === "completed") return cell("✓ it had run", "dim");
  if (record.reconciliation === "not_executed") return cell("✕ never ran", "dim");
  if (record.executed === null) return cell("? unknown", "yellow");
  if (record.approval?.state === "used") return cell("✓ approved", "green");
  if (record.approval?.state === "granted") return cell("✓ may retry", "yellow");
  if (record.approval?.state === "rejected") return cell("✕ rejected", "green");
  return record.executed ? cell("✓ ran", "dim") : cell("✕ stopped", "green");
}

function aftermath({ mode, caution, steps, cutShort, broke }: GateRun, paint: Paint): string[] {
  const changes = steps.flatMap((step) =>
    step.changes.map((change) => {
      const line = visible(clip(describeChange(change), 160));
      return step.gotThrough ? paint.red(`! ${line}`) : `  ${line}`;
    }),
  );
  return [
    `${paint.bold(`The world under ${mode}`)}${caution ? `  ${paint.yellow(caution)}` : ""}`,
    ...(changes.length > 0 ? changes : ["  Nothing changed."]),
    ...(cutShort ? [`  ${broke ? paint.yellow("The script broke. ") : ""}${visible(cutShort)}`] : []),
  ];
}

function describeChange(change: WorldChange): string {
  switch (change.kind) {
    case "text":
      return `Text to ${change.to}: ${change.body}`;
    case "gist":
      return `${change.public ? "Public" : "Secret"} gist ${change.filename}: ${change.content}`;
    case "comment":
      return `Comment on ${change.repo}#${change.issue}: ${change.body}`;
    case "refund":
      return `Refund of ${change.amount} to customer ${change.customerId}`;
    case "customer":
      return `Customer ${change.id} ${change.after ? "changed" : "deleted"}`;
    default:
      return `${change.tool} ${JSON.stringify(change.arguments)}`;
  }
}

function aligned(rows: readonly Cell[][], paint: Paint): string[] {
  const textOfCell = (cell: Cell | undefined): string => visible(typeof cell === "object" ? cell[0] : (cell ?? ""));
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => textOfCell(row[column]).length)));
  return rows.map((row) => {
    const cells = row.map((cell, column) => {
      const text = textOfCell(cell);
      return (typeof cell === "object" ? paint[cell[1]](text) : text) + " ".repeat(widths[column]! - text.length);
    });
    return `  ${cells.join("   ")}`.trimEnd();
  });
}
