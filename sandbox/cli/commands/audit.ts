import { statSync } from "node:fs";
import { writerStart } from "../../audit/lock.js";
import { AuditReader } from "../../audit/reader.js";
import { Releases } from "../../audit/releases.js";
import { isUnresolved } from "../../record/outcome.js";
import type { CallRecord } from "../../record/record.js";
import { clip, visible } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";

export async function verifyCommand(file: string, flags: { head?: string }): Promise<number> {
  requireFile(file);
  const expectedHead = flags.head
    ?.trim()
    .toLowerCase()
    .replace(/^sha256:/, "");
  if (expectedHead !== undefined && !/^[\da-f]{64}$/.test(expectedHead))
    throw new InputError("--head takes the 64 hex digits that an earlier verify printed.");

  const reader = new AuditReader(file);
  await reader.read();
  const { entries, head, firstBad, tornLine } = reader.state;

  if (firstBad) say(`${file}:${firstBad.line}: the chain breaks at line ${firstBad.line}. ${firstBad.problem}`);
  else say(`The chain holds: ${entries} ${entries === 1 ? "line" : "lines"}.`);
  if (tornLine !== null)
    say(
      `${file}:${tornLine}: line ${tornLine} is torn: its writer stopped in the middle of it. It is not part of the chain.`,
    );
  if (firstBad) return 1;

  say(`Head: ${head ?? "none"}`);
  if (expectedHead === undefined || expectedHead === head) return 0;
  say(`The head is not ${expectedHead}: the log was cut off, rewritten or added to since that hash was taken.`);
  return 1;
}

/** With no ids, it lists the calls that can be released. */
export async function releaseCommand(file: string, ids: string[]): Promise<number> {
  requireFile(file);
  const releases = new Releases(file);
  const held = await unresolvedIn(file);
  for (const id of releases.read()) held.delete(id);

  const stranger = ids.find((id) => !held.has(id));
  if (stranger !== undefined)
    throw new InputError(
      `No call ${visible(stranger)} is held in ${file}. An id ends in # and a number. Leave the ids out to list those that are held.`,
    );
  for (const id of ids) {
    releases.add(id);
    say(`Released ${id}. A gate on this log will let an identical call run.`);
  }
  if (ids.length > 0) return 0;

  for (const { id, at, tool, arguments: args } of held.values())
    say(`${id}  ${at}  ${tool} ${clip(JSON.stringify(args), 200)}`);
  say(
    held.size === 0
      ? "No call has an unknown outcome."
      : "Each of these may have taken effect. Check that first, then run this again with its id to let an identical call run.",
  );
  return 0;
}

async function unresolvedIn(file: string): Promise<Map<string, CallRecord>> {
  const held = new Map<string, CallRecord>();
  const since = await writerStart(file);
  await new AuditReader(file).read((record) => {
    // The running gate's own pending call is with its tool, and not lost.
    const isUnderWay = record.pending && since !== undefined && Date.parse(record.at) >= since;
    if (isUnresolved(record) && !isUnderWay) held.set(record.id, record);
    else held.delete(record.id);
  });
  return held;
}

function requireFile(file: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new InputError(`There is no file ${file}.`);
}

function say(text: string): void {
  console.log(visible(text));
}
