// Which folder may import which. `npm run lint` runs this beside oxlint, which finds cycles between files.
import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";

const sandbox = (...folders) => folders.map((folder) => `sandbox/${folder}`);

/** From the top. Imports run down, and folders in one row do not import each other. */
const LAYERS = [
  ["extension"],
  ["extension/panel"],
  sandbox("cli", "index.ts"),
  ["conformance"],
  sandbox("editor"),
  sandbox("debugger", "workshop", "language", "import", "fixes", "embedded"),
  sandbox("agents", "probe"),
  sandbox("history"),
  sandbox("replay"),
  sandbox("runtime"),
  sandbox("mcp/server"),
  sandbox("mcp/upstream"),
  sandbox("mcp"),
  sandbox("scenario"),
  sandbox("config"),
  sandbox("yaml"),
  sandbox("mocks", "audit", "package-files.ts"),
  sandbox("gate"),
  sandbox("host"),
  sandbox("conversation"),
  sandbox("record"),
  sandbox("origins"),
  sandbox("guard"),
  sandbox("intent"),
  sandbox("util"),
];
const PANEL = "extension/panel";
const WITHOUT_IO = sandbox("gate", "host", "conversation", "record", "origins", "guard", "intent");
const IMPORT = /^(?:import|export)( type)?\b[^;"]*?(?:from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm;

const rowOf = (layer) => LAYERS.findIndex((row) => row.includes(layer));

function layerOf(file) {
  const holding = LAYERS.flat().filter((layer) => file === layer || file.startsWith(`${layer}/`));
  return holding.toSorted((a, b) => b.length - a.length)[0];
}

function packageProblem(layer, name) {
  if (layer === PANEL && /^(?:vscode$|node:)/.test(name)) return "The panel runs in a browser.";
  if (name === "vscode" && layer !== "extension") return "Only extension/ may import vscode.";
  if (name.startsWith("@modelcontextprotocol/") && !layer.startsWith("sandbox/mcp"))
    return "Only sandbox/mcp may import the MCP SDK.";
  if (name.startsWith("node:") && !["node:crypto", "node:path"].includes(name) && WITHOUT_IO.includes(layer))
    return "This layer does no I/O.";
  return undefined;
}

function fileProblem(layer, file, onlyTypes) {
  const target = layerOf(file.replace(/\.js$/, ".ts"));
  if (target === undefined || target === layer) return undefined;
  if (rowOf(target) <= rowOf(layer)) return `Imports run down the layers, and ${target} is not below ${layer}.`;
  return layer === PANEL && !onlyTypes ? "The panel takes only types from the sandbox." : undefined;
}

function problemsIn(file) {
  const layer = layerOf(file);
  if (!layer) return [`${file}: Its folder is in no layer. Give it a row in .tools/layers.mjs.`];
  const source = readFileSync(file, "utf8");
  return [...source.matchAll(IMPORT)].flatMap(({ 1: onlyTypes, 2: named, 3: loaded, index }) => {
    const name = named ?? loaded;
    const problem = name.startsWith(".")
      ? fileProblem(layer, posix.join(posix.dirname(file), name), onlyTypes)
      : packageProblem(layer, name);
    return problem ? [`${file}:${source.slice(0, index).split("\n").length}: "${name}": ${problem}`] : [];
  });
}

const problems = ["extension", "sandbox", "conformance"]
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll("\\", "/")}`))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap(problemsIn);
for (const problem of problems) console.log(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
