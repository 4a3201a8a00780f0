import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { CallRecord, Place } from "../gate/record.js";
import { packageFile } from "../package-files.js";
import type { Lesson, Report } from "../replay/workshop/lesson.js";

// The workshop's page as one file: its script, its styles and its data, and leave to load nothing else.

export function reportPage(report: Report): string {
  const [script, styles] = [bundled("workshop.js"), bundled("workshop.css")];
  const allowed = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; font-src data:; style-src ${allowed(styles)}; script-src ${allowed(script)}`;
  // With no "<" in it, nothing in the data can end its element.
  const data = JSON.stringify({ ...report, lessons: report.lessons.map(withoutFolders) }).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gatehouse workshop</title>
<style>${styles}</style>
</head>
<body class="exported">
<div id="root"></div>
<script type="application/json" id="report">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

function bundled(name: string): string {
  return readFileSync(packageFile(`dist/${name}`), "utf8");
}

/** A page is handed on, and the author's folders are nobody else's business. */
function withoutFolders(lesson: Lesson): Lesson {
  const shorten = <Placed extends { at?: Place }>(placed: Placed): Placed => ({
    ...placed,
    at: placed.at && { ...placed.at, file: basename(placed.at.file) },
  });
  const shortened = (record: CallRecord): CallRecord => ({
    ...record,
    conversation: { ...record.conversation, config: undefined, scenario: undefined },
    steps: record.steps.map((step) => ({ ...shorten(step), parts: step.parts?.map(shorten) })),
  });
  const gates = lesson.gates.map((gate) => ({
    ...gate,
    steps: gate.steps.map((step) => ({ ...step, record: step.record && shortened(step.record) })),
  }));
  return { ...lesson, gates };
}
