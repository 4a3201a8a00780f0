/** How a unified diff, and the patch format of OpenAI's models, name a file. */
const FILE_LINE =
  /^\s*\*{3} (?:(?:Add|Update|Delete) File|Move to):(.+)$|^(?:\+{3}|-{3}) (?:[ab]\/|(?=\S*[./]))([^\t]+)|^(?:rename|copy) to (.+)$/;

/** The files that a patch changes, and the lines that it adds. */
export function readPatch(patch: string): { files: string[]; added: string } {
  const files = new Set<string>();
  const added: string[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const file = FILE_LINE.exec(line)?.slice(1).join("").trim();
    if (file && file !== "/dev/null") files.add(file);
    else if (line.startsWith("+")) added.push(line.slice(1));
  }
  return { files: [...files], added: added.join("\n") };
}
