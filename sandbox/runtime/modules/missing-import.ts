import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";

const ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".json"];

export function isPath(specifier: string): boolean {
  return specifier.startsWith(".") || isAbsolute(specifier);
}

/** The files whose making or change could mend an import that was not found. */
export function placesFor(specifier: string, importer: string): string[] {
  if (isPath(specifier)) {
    const path = resolve(dirname(importer), specifier);
    const asTypeScript = path.replace(/\.([cm]?)j(sx?)$/, ".$1t$2");
    return [path, asTypeScript, ...ENDINGS.flatMap((ending) => [path + ending, join(path, `index${ending}`)])];
  }
  const root = packageRootOf(dirname(importer)) ?? dirname(importer);
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1);
  return [join(root, "package.json"), join(root, "node_modules", ...name, "package.json")];
}

function packageRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, "package.json"))) return folder;
  return dirname(folder) === folder ? undefined : packageRootOf(dirname(folder));
}
