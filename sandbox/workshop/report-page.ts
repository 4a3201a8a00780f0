import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { packageFile } from "../package-files.js";
import type { CallRecord, Place } from "../record/record.js";
import type { Lesson, Report } from "./lesson.js";

// The workshop's page as one file: its script, its styles and its data, and leave to load nothing else.

/** The start of a path in a message, up to its file's name. A folder's name may hold spaces. */
const FOLDERS = /(?<=^|[\s"'(])(?:file:|[A-Za-z]:|\.\.)?[\\/](?:[^\n"':]*[\\/])?/g;

export function reportPage(report: Report): string {
  const [script, styles] = [
    inlineScript(bundled("workshop.js")),
    inlineStyles(bundled("icons.css") + bundled("workshop.css")),
  ];
  const allowed = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; font-src data:; style-src ${allowed(styles)}; script-src ${allowed(script)}`;
  // With no "<" in it, nothing in the data can end its element.
  const data = JSON.stringify(forHandingOn(report)).replaceAll("<", "\\u003c");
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

/** After "<!--", a "<script" would hide the element's own end tag. */
export function inlineScript(source: string): string {
  return source.replace(/<(?=\/script|!--)/gi, "\\x3c");
}

export function inlineStyles(source: string): string {
  return source.replace(/<(?=\/style)/gi, "\\3c ");
}

/** A page is handed on. The author's folders, and whole answers that it never draws, are nobody else's business. */
function forHandingOn({ lessons, checkTable }: Report): Report {
  const leftOut = checkTable.leftOut.map(({ name, why }) => ({ name, why: why.replace(FOLDERS, "") }));
  return { lessons: lessons.map(pared), checkTable: { ...checkTable, leftOut } };
}

function pared(lesson: Lesson): Lesson {
  const shorten = <Placed extends { at?: Place }>(placed: Placed): Placed => ({
    ...placed,
    at: placed.at && { ...placed.at, file: basename(placed.at.file) },
  });
  const shortened = (record: CallRecord): CallRecord => ({
    ...record,
    conversation: { ...record.conversation, config: undefined, scenario: undefined },
    wire: { id: null, meta: null, answer: null },
    steps: record.steps.map((step) => ({ ...shorten(step), parts: step.parts?.map(shorten) })),
  });
  const gates = lesson.gates.map((gate) => ({
    ...gate,
    steps: gate.steps.map((step) => ({ ...step, record: step.record && shortened(step.record) })),
  }));
  return { ...lesson, gates };
}
