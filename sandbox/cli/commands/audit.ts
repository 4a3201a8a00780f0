import { statSync } from "node:fs";
import { writerStart } from "../../audit/lock.js";
import { latestFileOf, realFileOf } from "../../audit/parts.js";
import type { ChainState } from "../../audit/reader.js";
import { Releases } from "../../audit/releases.js";
import { readUnsettled } from "../../audit/unsettled.js";
import { WholeLogReader } from "../../audit/whole-log.js";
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

  const reader = new WholeLogReader(file);
  await reader.read();
  const { entries, head, firstBad, tornLine } = reader.state;
  const { files, firstPart } = reader;

  if (firstBad) say(breakIn(file, firstBad));
  else say(`The chain holds: ${entries} ${entries === 1 ? "line" : "lines"}${files > 1 ? ` in ${files} files` : ""}.`);
  if (firstPart > 1)
    say(
      `It starts at part ${firstPart}, so no older file was checked. Those are read only if they lie beside the current file, and you name that one.`,
    );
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

/** A record for each line of each file, oldest first. */
export async function showCommand(file: string): Promise<number> {
  requireFile(file);
  const reader = new WholeLogReader(file);
  await reader.read((record) => {
    // JSON leaves these as they are, and a terminal would act on them.
    const line = JSON.stringify(record).replaceAll(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped);
    if (process.stdout.write(`${line}\n`)) return undefined;
    // A reader such as `head` that has seen enough ends the command.
    return new Promise((resolve) => process.stdout.write("", (error) => (error ? process.exit() : resolve(undefined))));
  });
  const { firstBad } = reader.state;
  if (firstBad) console.error(visible(breakIn(file, firstBad)));
  return firstBad ? 1 : 0;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function breakIn(log: string, { file = log, line, problem }: NonNullable<ChainState["firstBad"]>): string {
  return `${file}:${line}: the chain breaks at line ${line}. ${problem}`;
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
  const since = await writerStart(file);
  const { unsettled } = await readUnsettled(realFileOf(file), { fromCheckpoint: true });
  // The running gate's own pending call is with its tool, and not lost.
  const isUnderWay = ({ pending, at }: CallRecord): boolean =>
    pending && since !== undefined && Date.parse(at) >= since;
  const held = unsettled.filter((record) => isUnresolved(record) && !isUnderWay(record));
  return new Map(held.map((record) => [record.id, record]));
}

function requireFile(file: string): void {
  if (!statSync(latestFileOf(file), { throwIfNoEntry: false })?.isFile())
    throw new InputError(`There is no file ${file}.`);
}

function say(text: string): void {
  console.log(visible(text));
}
