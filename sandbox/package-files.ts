import { fileURLToPath } from "node:url";

/** A file that ships with the package. This source file and the bundles both sit one folder below its root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
