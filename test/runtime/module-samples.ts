// Projects with one tool, greet. Its call is allowed until the binding makes `name` sensitive.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../sandbox/package-files.js";
import { tempFolder } from "../support/temp-folder.js";

/** Here Node could load a plain JavaScript module by itself, and would then keep it. */
export function folderWithZod(files = {}) {
  const folder = tempFolder(files);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile("node_modules/zod"), join(folder, "node_modules/zod"), "junction");
  return folder;
}

export const configOf = (module) => `version: 1\nmodules: [./${module}]\nrules: [{ id: all, verdict: ALLOW }]\n`;
export const scenarioOf = (keys = "expect: { executed: true }") =>
  `version: 1\nturns:\n  - steps:\n      - { call: greet, args: { name: Eve }, ${keys} }\n`;

export const ESM = 'import { z } from "zod";\n';
const CJS = 'const { z } = require("zod");\n';
export const BODY = (sensitive, invoke = "") => `[{
  binding: { tool: "greet", target: "person:{name}", argumentsSchema: z.object({ name: z.string() }), sensitive: ${sensitive} },
  invoke: async () => { ${invoke} return "Hello"; },
}]`;

export const moduleWith = ({ top = "", sensitive = "{}", invoke = "" } = {}) =>
  `${ESM}${top}\nexport const tools = ${BODY(sensitive, invoke)};\n`;
const commonJsWith = ({ top = "", sensitive }) => `${CJS}${top}\nmodule.exports = { tools: ${BODY(sensitive)} };\n`;

/** Like a connection that is never answered, it also keeps the process alive. */
export const NEVER_SETTLES = "await new Promise(() => setInterval(() => {}, 1000));";

const itself = (module, write, more = {}) => ({
  module,
  edited: module,
  files: (sensitive) => ({ [module]: write({ sensitive }), ...more }),
});
const TEXTS = {
  json: (sensitive) => sensitive,
  mjs: (sensitive) => `export default ${sensitive};`,
  cjs: (sensitive) => `module.exports = ${sensitive};`,
  ts: (sensitive) => `export default ${sensitive} as object;`,
};
const imported = (module, ending, top) => ({
  module,
  edited: `rules.${ending}`,
  files: (sensitive) => ({
    [module]: (module.endsWith(".cjs") ? commonJsWith : moduleWith)({ top, sensitive: "rules" }),
    [`rules.${ending}`]: TEXTS[ending](sensitive),
  }),
});

/** `files` takes the binding's `sensitive`, which stands in the file that is `edited`. */
export const KINDS = {
  "a .ts module": itself("tools.ts", moduleWith),
  "a .mjs module": itself("tools.mjs", moduleWith),
  "a .cjs module": itself("tools.cjs", commonJsWith),
  "an ESM .js module": itself("tools.js", moduleWith, { "package.json": '{ "type": "module" }' }),
  "a CommonJS .js module": itself("tools.js", commonJsWith),
  "a .json file that .ts imports": imported("tools.ts", "json", 'import rules from "./rules.json";'),
  "a .mjs file that .ts imports": imported("tools.ts", "mjs", 'import rules from "./rules.mjs";'),
  "a .cjs file that .ts imports": imported("tools.ts", "cjs", 'import rules from "./rules.cjs";'),
  "a .ts file that .mjs imports": imported("tools.mjs", "ts", 'import rules from "./rules.ts";'),
  "a .mjs file that .cjs requires": imported("tools.cjs", "mjs", 'const rules = require("./rules.mjs").default;'),
  "a .json file that .mjs reads through createRequire": imported(
    "tools.mjs",
    "json",
    'import { createRequire } from "node:module";\nconst require = createRequire(import.meta.url), rules = require("./rules.json");',
  ),
};
