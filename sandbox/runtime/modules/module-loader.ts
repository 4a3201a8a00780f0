// Runs users' code. It is large, so it is bundled apart and loaded only where there are `modules`.
// Node never forgets an ES module, and jiti hands plain JavaScript and JSON to Node. So the user's own files are run
// here, with a cache that lasts one load. jiti finds and compiles them, and loads installed packages.
import { readFileSync, realpathSync } from "node:fs";
import nodeModule, { Module, isBuiltin } from "node:module";
import { dirname, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";
import { createJiti } from "jiti/static";
import * as zod from "zod";
import { messageOf } from "../../util/text.js";
import { type Compiled, compile } from "./compile.js";
import { isPath, placesFor } from "./missing-import.js";

export interface LoadOptions {
  /** These packages, and zod, can be imported even where there is no node_modules. */
  provided: Record<string, object>;
  /** Gets each of the user's files as it is read, and without a text each place where a missing import could appear. */
  onFile: (file: string, text?: string) => void;
  onCompiled: (file: string, compiled: Compiled) => void;
}

interface OwnFile {
  module: { exports: unknown };
  isCommonJs: boolean;
  /** Its top-level await, if it may have one. */
  finished?: unknown;
}

/** The file that imports, then the one that imported it, and so on up to the module's folder. */
type Importers = readonly [string, ...string[]];

/** Each load starts afresh. */
export function loadModule(file: string, options: LoadOptions): Promise<unknown> {
  return new Load(options).import(file, [dirname(file)]);
}

class Load {
  readonly #onFile: LoadOptions["onFile"];
  readonly #onCompiled: LoadOptions["onCompiled"];
  readonly #provided: Map<string, object>;
  readonly #files = new Map<string, OwnFile>();

  constructor({ provided, onFile, onCompiled }: LoadOptions) {
    // An ES module often reads JSON through a `require` of its own, which would have Node's cache.
    const createRequire = (from: string | URL) => this.#requireFor([pathOf(String(from))]);
    const module = Object.assign({}, nodeModule, { createRequire, default: {} });
    module.default = module;
    this.#provided = new Map(Object.entries({ zod, "zod/v4": zod, module, "node:module": module, ...provided }));
    this.#onFile = onFile;
    this.#onCompiled = onCompiled;
  }

  async import(specifier: string, importers: Importers): Promise<unknown> {
    const file = this.#ownFile(specifier, importers[0], "import");
    if (!file)
      return asNamespace(this.#provided.get(specifier) ?? (await this.#jitiAt(importers[0]).import(specifier)));
    const { module, isCommonJs, finished } = this.#files.get(file) ?? this.#run(file, importers, "import");
    // In a circle of imports, a file would wait for itself.
    if (!importers.includes(file)) await finished;
    return isCommonJs ? asNamespace({ ...Object(module.exports), default: module.exports }) : module.exports;
  }

  #requireFor(importers: Importers) {
    const jiti = this.#jitiAt(importers[0]);
    const require = (specifier: string): unknown => {
      const file = this.#ownFile(specifier, importers[0], "require");
      if (!file) return this.#provided.get(specifier) ?? jiti(specifier);
      return (this.#files.get(file) ?? this.#run(file, importers, "require")).module.exports;
    };
    return Object.assign(require, { resolve: jiti.resolve, cache: jiti.cache, main: jiti.main });
  }

  /** Undefined for what is built in, provided or installed. A package that is linked from elsewhere is the user's own. */
  #ownFile(specifier: string, importer: string, how: "import" | "require"): string | undefined {
    if (this.#provided.has(specifier) || isBuiltin(specifier) || specifier.startsWith("data:")) return undefined;
    const wanted = pathOf(specifier);
    const jiti = this.#jitiAt(importer);
    try {
      const file = realpathSync(how === "import" ? pathOf(jiti.esmResolve(wanted)) : jiti.resolve(wanted));
      const isInstalled = !isPath(wanted) && file.split(sep).includes("node_modules");
      return isInstalled || /\.(?:node|wasm)$/.test(file) ? undefined : file;
    } catch (error) {
      for (const place of placesFor(wanted, importer)) this.#onFile(place);
      throw error;
    }
  }

  #run(file: string, importers: Importers, how: "import" | "require"): OwnFile {
    const text = readFileSync(file, "utf8").replace(/^\uFEFF/, "");
    this.#onFile(file, text);
    if (file.endsWith(".json"))
      return this.#keep(file, { module: { exports: parseJson(file, text) }, isCommonJs: true });

    const compiled = compile(this.#jitiAt(file), file, text, how);
    this.#onCompiled(file, compiled);
    const { code, isCommonJs, isAsync } = compiled;
    const chain: Importers = [file, ...importers];
    const require = this.#requireFor(chain);
    const module = Object.assign(new Module(file), { filename: file, require });
    const scope = {
      exports: module.exports as unknown,
      require,
      module,
      __filename: file,
      __dirname: dirname(file),
      // What jiti compiles `import` and `import.meta.resolve` to.
      jitiImport: (specifier: string) => this.import(specifier, chain),
      jitiESMResolve: (specifier: string) => this.#jitiAt(file).esmResolve(specifier),
    };
    const wrapped = `(${isAsync ? "async " : ""}function (${Object.keys(scope).join()}) {\n${code}\n})`;
    const body = runInThisContext(wrapped, { filename: file, lineOffset: -1 }) as (...scope: unknown[]) => unknown;
    const own = this.#keep(file, { module, isCommonJs });
    try {
      own.finished = body.apply(module.exports, Object.values(scope));
      return own;
    } catch (error) {
      this.#files.delete(file);
      throw error;
    }
  }

  #keep(file: string, own: OwnFile): OwnFile {
    this.#files.set(file, own);
    return own;
  }

  #jitiAt(file: string) {
    const virtualModules = Object.fromEntries(this.#provided);
    return createJiti(file, { moduleCache: false, fsCache: false, interopDefault: false, virtualModules });
  }
}

function pathOf(specifier: string): string {
  return specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
}

/** Compiled code takes whatever lacks this mark for CommonJS, and would wrap it in another `default`. */
function asNamespace(exports: unknown): object {
  return new Proxy(Object(exports) as object, {
    get: (target, key) => key === "__esModule" || Reflect.get(target, key),
  });
}

function parseJson(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${messageOf(error)}\n${file}:1:1`);
  }
}
